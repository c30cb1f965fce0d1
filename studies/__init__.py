"""The companion papers, one package each. They read the database; the core never imports them."""

from importlib.util import find_spec

from polysemy.errors import PolysemyError

if not all(map(find_spec, ("sklearn", "spacy", "joblib"))):
    raise PolysemyError(
        "The studies need scikit-learn and spaCy. In polysemy's source directory, run "
        "pip install '.[studies]', or use the study's make target."
    )
