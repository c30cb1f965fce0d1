"""The closed word classes of English, in lowercase, for the tagger's rules."""


def _parse_words(words: str) -> frozenset[str]:
    return frozenset(words.split())


ARTICLES_AND_POSSESSIVES = _parse_words("a an the my your his her its our their")
DETERMINERS = ARTICLES_AND_POSSESSIVES | _parse_words(
    "this that these those some any no every each all both another"
)
SUBJECT_PRONOUNS = _parse_words("i you he she it we they who")
OBJECT_PRONOUNS = _parse_words(
    "me you him her it us them this that these those everything something anything nothing "
    "everyone someone anyone everybody somebody myself yourself himself herself itself ourselves "
    "yourselves themselves"
)
MODALS = _parse_words("can could may might must shall should will would")
AUXILIARIES = MODALS | _parse_words("am is are was were be been being has have had do does did")
CONJUNCTIONS = _parse_words(
    "and but or nor so yet because although though unless until if when whenever while whereas "
    "as than whether then"
)
PREPOSITIONS = _parse_words(
    "about above across after against along among around at before behind below beneath beside "
    "between by despite during except for from in into like near of on onto over per since through "
    "to toward towards under upon with within without"
)
# The particles of phrasal verbs. The first group are never prepositions, the last mostly are.
ADVERBIAL_PARTICLES = _parse_words("away back apart aside together forward")
DIRECTIONAL_PARTICLES = _parse_words("up down off out")
PREPOSITIONAL_PARTICLES = _parse_words("on in over around through along")
PARTICLES = ADVERBIAL_PARTICLES | DIRECTIONAL_PARTICLES | PREPOSITIONAL_PARTICLES
FUNCTION_WORDS = _parse_words("not there here what which where why how however").union(
    DETERMINERS, SUBJECT_PRONOUNS, OBJECT_PRONOUNS, AUXILIARIES, CONJUNCTIONS, PREPOSITIONS
)
# Function words of other languages in the Latin script, except those that are common in English.
FOREIGN_FUNCTION_WORDS = _parse_words(
    "der das dem des ein eine einen einem einer und ist sind nicht ich sie er wir es im zu zum zur "
    "mit auf von für auch sich aber wird bei nach aus wie noch "  # German
    "het een en ik niet zijn op te dat voor naar maar ook hij zij deze heeft "  # Dutch
    "le la les un une du et est sont je il elle nous vous ils dans sur avec pas que qui ce cette "
    "au aux à de ne mon "  # French
    "el los las una del y por para se su está muy pero como lo "  # Spanish
    "di che è gli della sono nel alla più os uma não em da na com é "  # Italian, Portuguese
    "och att är det som på jag inte og ikke jeg av af ett har "  # Scandinavian
    "się nie jest na że ja ei että ve bir bu dan yang ini itu"  # Polish, Finnish, Turkish, Malay
)
# English function words that are also frequent in those languages.
SHARED_FUNCTION_WORDS = _parse_words("a i an in is was we of so am as do no me on to her will had")
