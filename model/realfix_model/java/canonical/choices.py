"""One spelling for a choice between two branches: a guard where one exits, and the lighter one first."""

from collections import defaultdict, deque
from collections.abc import Sequence

from realfix_model.java.canonical.draft import Draft, is_negative
from realfix_model.java.canonical.editing import copied, filled, leaf, made, replace
from realfix_model.java.canonical.statements import always_exits, is_lone_if, join_nested_ifs
from realfix_model.java.syntax import EXITS, SEQUENCES, assignment_in, delivery_of
from realfix_model.java.tree import Node

_Rank = tuple[bool, int, list[str]]
# For a condition's words, each choice on it: its branches' ranks, and whether it ended up negative.
Precedents = dict[tuple[str, ...], list[tuple[list[_Rank], bool]]]


def spread_conditionals(draft: Draft) -> None:
    """`return c ? a : b;` and `x = c ? a : b;` become `if` statements."""
    choices = draft.upwards(("ternary_expression",))
    for choice in choices:
        condition, yes, no = choice.children
        if {yes.type, no.type} == {"true", "false"} and draft.stands_for(condition, choice):
            if no.type == "true":
                condition = made("unary_expression", choice, leaf("!", choice), condition)
            replace(choice, condition)
    for choice in reversed(choices):
        statement = choice.parent and (choice.parent.parent if choice.field == "right" else choice.parent)
        if statement and _may_spread(draft, choice, statement):
            branches = [
                made("block", value, *_delivering(draft, statement, value)) for value in choice.children[1:]
            ]
            if assignment := assignment_in(statement):
                draft.forget(assignment.children[0])
            replace(statement, made("if_statement", choice, choice.children[0], *branches))


def _may_spread(draft: Draft, choice: Node, statement: Node) -> bool:
    holder = statement if statement.type == "return_statement" else assignment_in(statement)
    if not holder or holder.children[-1] is not choice:
        return False
    delivery = delivery_of(statement)
    return not draft.exact or bool(
        delivery
        and draft.chooses_plainly(choice.children[1], choice.children[2], draft.receives(delivery[0]))
    )


def _delivering(draft: Draft, statement: Node, value: Node) -> list[Node]:
    """A statement like this one, for another value; or none for `x = x`."""
    if not (assignment := assignment_in(statement)):
        return [made("return_statement", value, value)]
    target, operator, _ = assignment.children
    if operator.type == "=" and draft.same(target, value):
        draft.forget(value)
        return []
    return [
        made(
            statement.type,
            value,
            made(assignment.type, value, draft.repeated(target), copied(operator), value),
        )
    ]


class Orientation:
    """Where the old version has a choice on the same condition, the new one follows it.

    Or an edit that only makes one branch longer would look like a swap of both.
    """

    def __init__(self, draft: Draft, precedents: Precedents) -> None:
        self._draft = draft
        self._precedents = precedents
        self._weights: dict[Node, int] = {}
        self._decided: dict[Node, tuple[tuple[str, ...], list[_Rank], bool]] = {}

    def apply(self) -> Precedents:
        for node in self._draft.upwards(SEQUENCES | {"if_statement", "ternary_expression"}):
            if node.type in SEQUENCES:
                self._sequence(node)
            else:
                self._choice(node)
        precedents: Precedents = defaultdict(list)
        for words, ranks, negative in self._decided.values():
            precedents[words].append((ranks, negative))
        return precedents

    def _choice(self, node: Node) -> None:
        condition, yes, *others = node.children
        if others:
            no = others[0]
            exits = always_exits(yes), always_exits(no)
            if node.type == "if_statement" and (any(exits) or not (yes.children and no.children)):
                swaps = exits == (False, True) or not (yes.children or not no.children)
            else:
                swaps = self._swaps(node, [yes], [no], [self._weight(yes), self._weight(no)])
            if swaps:
                condition, yes, no = self._draft.negated(condition), no, yes
            filled(node, condition, yes, *([] if no.type == "block" and not no.children else [no]))
        if node.type == "if_statement":
            join_nested_ifs(node)

    def _sequence(self, block: Node) -> None:
        statements = []
        for statement in block.children:
            statements.append(statement)
            if (
                statement.type == "if_statement"
                and statement.children[2:]
                and always_exits(statement.children[1])
            ):
                statements += statement.children[2].children
                join_nested_ifs(filled(statement, *statement.children[:2]))
        owner = block.parent or block
        if block.field == "alternative" and always_exits(owner.children[1]):
            filled(block, *statements)  # They go on to join the block round them, and are turned there.
            return
        rest: deque[Node] = deque()
        weight = 0
        for statement in reversed(statements):
            if (
                rest
                and rest[-1].type in EXITS
                and is_lone_if(statement)
                and always_exits(statement.children[1])
            ):
                rest, weight = self._guard(statement, rest, weight)
            else:
                rest.appendleft(statement)
                weight += self._weight(statement) if rest[-1].type in EXITS else 0
        filled(block, *rest)

    def _guard(self, guard: Node, rest: deque[Node], weight: int) -> tuple[deque[Node], int]:
        """Both ways exit, so either could be the guard. Gives all the statements, and their weight."""
        draft, (condition, body) = self._draft, guard.children
        inside = deque(body.children)
        answers = [
            step.children[0]
            for step in (inside[0], rest[0])
            if step.type == "return_statement" and step.children
        ]
        if {answer.type for answer in answers} == {"true", "false"} and draft.stands_for(
            condition, answers[1]
        ):
            value = condition if answers[0].type == "true" else draft.negated(condition)
            return deque([made("return_statement", guard, value)]), self._weight(value)
        weights = sum(map(self._weight, inside)), weight
        if self._swaps(guard, inside, rest, weights):
            condition, inside, rest = draft.negated(condition), rest, inside
        rest.appendleft(filled(guard, condition, filled(body, *inside)))
        self._weights.pop(guard, None)
        return rest, sum(weights) + self._weight(condition)

    def _swaps(self, choice: Node, yes: Sequence[Node], no: Sequence[Node], weights: Sequence[int]) -> bool:
        ranks: list[_Rank] = [
            (steps[0].type != "throw_statement", weight, [])
            for steps, weight in zip((yes, no), weights, strict=True)
        ]
        if ranks[0] == ranks[1]:
            for rank, steps in zip(ranks, (yes, no), strict=True):
                rank[2].extend(word or "~" for step in steps for word in self._draft.words(step))
        condition = choice.children[0]
        words, negative = tuple(self._draft.words(condition)), is_negative(condition)
        swaps = negative if ranks[0] == ranks[1] else ranks[0] > ranks[1]
        ranks.sort()
        earlier = self._precedents.get(words, [])
        if len({sign for _, sign in earlier}) == 1 and all(ranks != old for old, _ in earlier):
            swaps = negative != earlier[0][1]
        self._decided[choice] = words, ranks, negative != swaps
        return swaps

    def _weight(self, root: Node) -> int:
        if root not in self._weights:
            weight, waiting = 0, [root]
            while waiting:
                node = waiting.pop()
                if node in self._weights:
                    weight += self._weights[node]
                elif node.children:
                    waiting += node.children
                else:
                    weight += node.field != "operator" and node.type != "block"
            self._weights[root] = weight
        return self._weights[root]
