"""A concept map as GraphML, which Gephi, Cytoscape and networkx open."""

import re
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from ranking.maps.contents import bases, edges
from ranking.maps.links import ConceptMap

_TYPES = {
    "node": {"label": "string"},
    "edge": {
        "label": "string",
        "statement": "string",
        "basis": "string",
        "score": "double",
        "statements": "long",
    },
}
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def as_graphml(concept_map: ConceptMap) -> bytes:
    root = Element("graphml", xmlns="http://graphml.graphdrawing.org/xmlns")
    for tag, types in _TYPES.items():
        for name, kind in types.items():
            SubElement(root, "key", {"id": f"{tag}-{name}", "for": tag, "attr.name": name, "attr.type": kind})
    graph = SubElement(root, "graph", edgedefault="directed")
    links, names = edges(concept_map), bases(concept_map)
    concepts = dict.fromkeys(link[end] for link in links for end in ("source", "target"))
    ids = {concept: f"n{number}" for number, concept in enumerate(concepts)}
    for concept in concepts:
        _fill(SubElement(graph, "node", id=ids[concept]), {"label": concept})
    for link in links:
        edge = SubElement(graph, "edge", source=ids[link["source"]], target=ids[link["target"]])
        _fill(edge, link | {"basis": names[link["basis"]]["name"].lower()})
    indent(root)
    return tostring(root, encoding="utf-8", xml_declaration=True)


def _fill(element: Element, values: dict[str, object]) -> None:
    for name in _TYPES[element.tag]:
        SubElement(element, "data", key=f"{element.tag}-{name}").text = _NOT_IN_XML.sub(
            " ", str(values[name])
        )
