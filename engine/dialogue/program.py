"""Scripts, checked and linked. They share variables and enums, but each has its own titles."""

from collections.abc import Iterator, Mapping

from ..errors import UnknownNameError, suggest
from .declarations import Declarations
from .faults import Faults
from .functions import Function
from .parser import Source, parse
from .routine import Routine
from .syntax import Jump, Literal, Node, Speech, Statement, statements_in


class Program:
    def __init__(self, sources: Mapping[str, Source], functions: Mapping[str, Function]) -> None:
        """The sources' names go into the keys of what a dialogue remembers."""
        self.sources, faults = dict(sources), Faults()
        self.routines: dict[str, Routine] = {}
        self._titles: dict[str, dict[str, list[Routine]]] = {}  # by title, then by script
        for script, source in sources.items():
            with faults.noting():
                for node in parse(source):
                    with faults.noting():
                        self._add(script, node)
        faults.raise_if_any()
        self._check_line_tags(faults)
        for routine, statement in self.statements():
            if isinstance(statement, Jump) and isinstance(statement.target, Literal):
                try:
                    self.find(routine.script, str(statement.target.value))
                except UnknownNameError as error:
                    faults.add(statement.target.place, str(error))
        nodes, of_types = [routine.node for routine in self.routines.values()], Faults()
        self.declared = Declarations(nodes, functions, of_types)
        faults.found |= of_types.found
        faults.raise_if_any()

    @property
    def titles(self) -> list[str]:
        return [*self._titles]

    def find(self, script: str, title: str) -> list[Routine]:
        """A node, or the nodes of a group: in this script, or else in the others."""
        if not (homes := self._titles.get(title)):
            raise UnknownNameError(f'There is no node "{title}".{suggest(title, self._titles)}')
        found = homes.get(script) or [routine for each in homes.values() for routine in each]
        if len(found) > 1 and not all(routine.conditions for routine in found):
            raise UnknownNameError(
                f'{script} has no node "{title}", and {" and ".join(homes)} each have one.'
            )
        return found

    def entry(self, script: str, title: str) -> list[Routine]:
        """Like `find`, but in this script alone."""
        if script not in self._titles.get(title, ()):
            own = (each for each, homes in self._titles.items() if script in homes)
            raise UnknownNameError(f'{script} has no node "{title}".{suggest(title, own)}')
        return self._titles[title][script]

    def statements(self) -> Iterator[tuple[Routine, Statement]]:
        for routine in self.routines.values():
            yield from ((routine, each) for each in statements_in(routine.node.body))

    def _add(self, script: str, node: Node) -> None:
        title, subtitle = node.title, node.headers.get("subtitle")
        peers = self._titles.setdefault(title, {}).setdefault(script, [])
        if peers and not (node.conditions and peers[0].conditions):
            raise node.place.fault(
                f'There is a node "{title}" already, on line {peers[0].node.place.line}. '
                'To make a node group, give each a "when:" header.'
            )
        name = f"{title}.{subtitle}" if subtitle else f"{title}/{len(peers)}"
        if (key := f"{script}:{name}") in self.routines:
            raise node.place.fault(f'The group "{title}" has the subtitle "{subtitle}" already.')
        self.routines[key] = routine = Routine(key, node.conditions, script, node).lay_out()
        peers.append(routine)
        if subtitle:
            self._titles.setdefault(name, {})[script] = [routine]

    def _check_line_tags(self, faults: Faults) -> None:
        speeches = [(r.script, each) for r, each in self.statements() if isinstance(each, Speech)]
        lines: dict[str, dict[str, Speech]] = {}  # by id, then by script
        for script, speech in speeches:
            if line := speech.tag("line:"):
                if (first := lines.setdefault(line, {}).setdefault(script, speech)) is not speech:
                    faults.add(speech.place, f"#line:{line} is on line {first.place.line} already.")
                if sum(tag.startswith(("line:", "shadow:")) for tag in speech.tags) > 1:
                    faults.add(speech.place, "A line may have one #line or #shadow tag.")
        for script, speech in speeches:
            if line := speech.tag("shadow:"):
                homes = lines.get(line, {})
                if (source := homes.get(script) or next(iter(homes.values()), None)) is None:
                    faults.add(speech.place, f"There is no #line:{line} to shadow.")
                elif not all(isinstance(part, str) for part in speech.text):
                    faults.add(speech.place, "A shadow line cannot hold an expression.")
                elif speech.text != source.text:
                    faults.add(
                        speech.place, f"A shadow line must read as its source, at {source.place}."
                    )
