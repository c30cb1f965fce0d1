"""The logic form of one clause, by the paper's six rules.

A noun has an individual x, and a verb an event e, a subject and an object. A modifier shares the
argument of its head. A conjunction's first argument denotes the coordination; a preposition joins
its head to its object; `nn` joins the nouns of a complex nominal.
"""

from collections import Counter
from dataclasses import dataclass

from polysemy.studies.glosses.tree import Word

SUBJECTS = ("nsubj", "nsubjpass", "csubj")
OBJECTS = ("dobj", "attr")
COMPLEMENTS = ("acomp", "oprd")
# The arguments that a definition shares with the word that it defines.
DEFINED_ARGUMENTS = {"n": ("x1",), "v": ("e1", "x1", "x2"), "a": ("x1",), "r": ("e1",)}


@dataclass(frozen=True)
class Predicate:
    position: int
    name: str
    kind: str
    arguments: tuple[str, ...]
    word: Word | None = None


@dataclass(frozen=True)
class Scope:
    """The variables that a phrase inherits from the enclosing phrase."""

    head_variable: str  # the first argument of its modifiers and prepositions
    subject: str
    object: str | None = None


def _is_clause_marker(word: Word) -> bool:
    return (word.tag in ("TO", "WRB") and not word.children) or word.dep == "mark"


class LogicForm:
    """The `predicates` of the dependency trees `roots`, in a gloss of the part of speech `pos`."""

    def __init__(self, pos: str, roots: list[Word]) -> None:
        self.predicates: list[Predicate] = []
        self._pos = pos
        defined_arguments = DEFINED_ARGUMENTS.get(pos, ("x1",))
        self._variable_counts = Counter(name[0] for name in defined_arguments)
        scope = Scope(defined_arguments[0], "x0" if pos == "r" else "x1")
        genus_kind = {"n": "NN", "v": "VB"}.get(pos)
        genus = next((word for word in roots if word.kind == genus_kind), None)
        for word in roots:
            self._translate_coordination(
                word, scope, defined_arguments[0] if word is genus else None
            )
        genus_position = genus.position if genus else 0
        self.predicates.sort(
            key=lambda predicate: (
                predicate.position != genus_position or not predicate.word,
                predicate.position,
            )
        )

    def _create_variable(self, prefix: str) -> str:
        self._variable_counts[prefix] += 1
        return f"{prefix}{self._variable_counts[prefix]}"

    def _add_predicate(self, word: Word, *arguments: str, name: str | None = None) -> None:
        self.predicates.append(
            Predicate(word.position, name or word.lemma, str(word.kind), arguments, word)
        )

    def _translate_coordination(
        self, first: Word, scope: Scope, variable: str | None = None
    ) -> str:
        """Add the predicates of `first` and its conjuncts, and return the coordination's variable.

        If `variable` is None, one is created where needed.
        """
        members = [first]
        for member in members:
            members += member.get_children("conj")
        members.sort(key=lambda word: word.position)
        conjuncts = [
            word for word in members if word.kind == first.kind and word.kind in ("NN", "VB")
        ]
        if len(conjuncts) < 2:
            conjuncts = []
        group_variable = variable or (
            self._create_variable("e" if first.kind == "VB" else "x") if conjuncts else None
        )
        if first.kind == "VB" and conjuncts:
            scope = self._extract_shared_object(conjuncts, scope)
        # `to` and `when` link a clause to its head, like a preposition.
        markers = [
            child for child in first.children if first.kind == "VB" and _is_clause_marker(child)
        ]
        first.children = [child for child in first.children if child not in markers]
        if markers:
            group_variable = group_variable or self._create_variable("e")
            variable = None if conjuncts else group_variable
            marker = markers[-1]
            self.predicates.append(
                Predicate(marker.position, marker.form, "IN", (scope.head_variable, group_variable))
            )
        member_variables = []
        for word in members:
            # A modifier before the first noun, or after the last bare verb, modifies all conjuncts.
            shared_variable = group_variable if word in conjuncts[:1] + conjuncts[-1:] else None
            member_variable = variable if word is first and not conjuncts else None
            member_variables.append(
                self._translate_phrase(word, scope, member_variable, shared_variable, conjuncts)
            )
        conjunctions = [child for word in members for child in word.get_children("cc")]
        if not conjuncts:
            # Coordinated modifiers share an argument. A verb and a modifier need a conjunction.
            if conjunctions and len(set(member_variables)) > 1:
                arguments = (self._create_variable("e"), *dict.fromkeys(member_variables))
                self.predicates.append(
                    Predicate(conjunctions[-1].position, conjunctions[-1].lemma, "CC", arguments)
                )
            return member_variables[members.index(first)]
        name, position = (
            (conjunctions[-1].lemma, conjunctions[-1].position)
            if conjunctions
            else ("or", conjuncts[-1].position)
        )
        conjunct_variables = [
            member_variable
            for word, member_variable in zip(members, member_variables, strict=True)
            if word in conjuncts
        ]
        self.predicates.append(
            Predicate(position, name, "CC", (str(group_variable), *conjunct_variables))
        )
        return str(group_variable)

    def _extract_shared_object(self, verbs: list[Word], scope: Scope) -> Scope:
        """Return `scope` with the last verb's object, if the preceding `verbs` have no complement.

        In `show or have interest`, both verbs take `interest`.
        """
        objects = verbs[-1].get_children(*OBJECTS)
        if objects and not any(
            verb.get_children(*OBJECTS, "prep", *COMPLEMENTS) for verb in verbs[:-1]
        ):
            verbs[-1].children.remove(objects[0])
            return Scope(
                scope.head_variable, scope.subject, self._translate_coordination(objects[0], scope)
            )
        return scope

    def _translate_phrase(
        self,
        word: Word,
        scope: Scope,
        variable: str | None,
        shared_variable: str | None,
        conjuncts: list[Word],
    ) -> str:
        if word.kind == "VB":
            are_bare_verbs = not any(
                verb.get_children("prep", "advmod", *OBJECTS) for verb in conjuncts[:-1]
            )
            return self._translate_verb(
                word,
                scope,
                variable,
                shared_variable if are_bare_verbs and word in conjuncts[-1:] else None,
            )
        if word.kind == "IN":
            return self._translate_preposition(word, scope, word.lemma)
        head_variable = scope.head_variable
        if word.kind == "NN":
            head_variable = self._translate_noun(word, variable)
        elif word.kind == "POS":
            self._add_predicate(word, head_variable, "x1", name=word.form)
        elif word.kind in ("JJ", "RB"):
            if word.dep in ("pobj", "dobj"):
                head_variable = self._create_variable("x")
            self._add_predicate(word, head_variable)
        elif word.kind is None and word.dep in ("pobj", *OBJECTS, *SUBJECTS):
            is_bound = word.form.endswith("self") or word.tag.startswith("W")
            head_variable = scope.subject if is_bound else self._create_variable("x")
        for child in word.children:
            if child.dep not in ("conj", "cc") and not self._is_in_compound(word, child):
                modifies_group = (
                    shared_variable and word is conjuncts[0] and child.position < word.position
                )
                child_head_variable = str(shared_variable) if modifies_group else head_variable
                self._translate_coordination(
                    child,
                    Scope(
                        child_head_variable, head_variable if word.kind == "NN" else scope.subject
                    ),
                )
        return head_variable

    @staticmethod
    def _is_in_compound(word: Word, child: Word) -> bool:
        return word.kind == child.kind == "NN" and child.dep == "compound"

    def _translate_noun(self, word: Word, variable: str | None) -> str:
        parts = [child for child in word.children if self._is_in_compound(word, child)]
        group_variable = variable or self._create_variable("x")
        if not parts:
            self._add_predicate(word, group_variable)
            return group_variable
        members = [
            self._translate_coordination(part, Scope(group_variable, group_variable))
            for part in parts
        ]
        members.append(self._create_variable("x"))
        self._add_predicate(word, members[-1])
        self.predicates.append(Predicate(parts[0].position, "nn", "nn", (group_variable, *members)))
        return group_variable

    def _translate_verb(
        self, word: Word, scope: Scope, variable: str | None, shared_variable: str | None
    ) -> str:
        event = variable or self._create_variable("e")
        subject, target = scope.subject, scope.object
        for child in word.get_children(*SUBJECTS):
            subject = self._translate_coordination(child, scope)
        verb_scope = Scope(event, subject)
        translated_children = word.get_children("conj", "cc", *SUBJECTS)
        for child in word.get_children(*OBJECTS)[:1]:
            target = self._translate_coordination(child, verb_scope)
            translated_children.append(child)
        is_passive = word.tag == "VBN" and word.form != word.lemma and target is None
        if is_passive:
            subject, target = self._create_variable("x"), subject
            for agent in word.get_children("agent"):
                for child in agent.get_children("pobj"):
                    subject = self._translate_coordination(child, verb_scope)
                    self._add_predicate(agent, event, subject)
                    translated_children.append(agent)
        elif target is None:
            takes_defined = self._pos == "v" and word.get_children(*COMPLEMENTS, "xcomp", "ccomp")
            target = (
                "x2"
                if takes_defined and word.lemma in ("make", "cause")
                else self._create_variable("x")
            )
        self._add_predicate(word, event, subject, str(target))
        for child in word.children:
            if child in translated_children:
                continue
            if child.kind == "JJ" and child.dep != "advmod":
                self._translate_coordination(child, Scope(str(target), subject))
            else:
                self._translate_coordination(
                    child, Scope(shared_variable or event, verb_scope.subject)
                )
        return event

    def _translate_preposition(self, word: Word, scope: Scope, name: str) -> str:
        """Add the predicate of the preposition `word`. Adjacent ones, such as `out of`, merge."""
        objects = word.get_children("pobj", "pcomp")
        nested_prepositions = [
            child for child in word.children if child.kind == "IN" and child.dep != "conj"
        ]
        if nested_prepositions and nested_prepositions[0].position == word.position + 1:
            return self._translate_preposition(
                nested_prepositions[0], scope, f"{name}_{nested_prepositions[0].lemma}"
            )
        target = (
            self._translate_coordination(objects[0], scope)
            if objects
            else self._create_variable("x")
        )
        self._add_predicate(word, scope.head_variable, target, name=name)
        for child in word.children:
            if child not in objects[:1] and child.dep not in ("conj", "cc"):
                self._translate_coordination(child, scope)
        return scope.head_variable
