"""eXtended WordNet (Harabagiu, Miller & Moldovan 1999): glosses with senses and logic forms."""
