"""Builds the lemmatiser's table: the forms of WordNet's nouns that its suffix rules get wrong."""

from __future__ import annotations

from spanbridge.lexicon.lemmas import strip_plural
from spanbridge.lexicon.wordlists import word_set
from spanbridge.lexicon.wordnet import WordNet

# Forms that WordNet would take for the plural of a rarer noun.
_UNCHANGED = word_set("""
    data media agenda opera news series species means lens gas bus plus yes his its as is us was
    has chaos canvas atlas bias alias christmas headquarters whereabouts thanks clothes pants
    jeans graffiti algae dice cola insignia stamina trivia candelabra pence boss pass
    mass loss class ass bass princess discus genus diabetes measles mars paris texas
""")
_SINGULARS = {
    "people": "person",
    "bases": "base",
    "axes": "axis",
    "ellipses": "ellipse",
    "taxes": "tax",
    "taxis": "taxi",
    "uses": "use",
    "dies": "die",
    "bacteria": "bacterium",
}


def plural_exceptions(wordnet: WordNet) -> list[tuple[str, str]]:
    """Each form with its lemma, in alphabetical order."""
    nouns = {noun for noun in wordnet.senses if noun.replace("-", "").isalpha()}
    common = {noun for noun in nouns if wordnet.common_senses(noun)}
    lemmas: dict[str, str] = {}
    # Later entries win: common nouns over names, and those with more senses over the rest.
    for noun in sorted(nouns, key=lambda noun: (noun in common, len(wordnet.senses[noun]), noun)):
        if noun.endswith("s") and strip_plural(noun) not in common:
            lemmas[noun] = noun
        if noun in common and strip_plural(noun) == noun:
            lemmas.update(dict.fromkeys(_plurals(noun), noun))
    for form, singulars in wordnet.irregular.items():
        known = [singular for singular in singulars if singular in common]
        if form.isalpha() and known and (form not in nouns or _is_plural_too(form)):
            lemmas[form] = known[0]
    lemmas.update({noun: noun for noun in common if noun.endswith("ics")})
    lemmas.update({noun: noun for noun in nouns if noun.endswith(("ss", "us", "is"))})
    lemmas.update({word: word for word in _UNCHANGED} | _SINGULARS)
    return sorted((form, lemma) for form, lemma in lemmas.items() if strip_plural(form) != lemma)


def _is_plural_too(form: str) -> bool:
    """WordNet lists "men", "teeth" and "leaves" as nouns in their own right."""
    return form.endswith(("men", "teeth", "feet", "ves", "oxen"))


def _plurals(noun: str) -> list[str]:
    if noun.endswith("man"):
        return [noun[:-3] + "men"] if len(noun) > 4 or noun == "man" else []
    if noun.endswith(("s", "x", "z", "sh", "ch")):
        return [noun + "es"]
    if noun.endswith("y") and noun[-2:-1] not in "aeiou":
        return [noun[:-1] + "ies"]
    return [noun + "s"] if len(noun) > 2 else []
