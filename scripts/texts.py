"""Finds every text that users see, and keeps the Qt translation files in step with them."""

from __future__ import annotations

import ast
from pathlib import Path
from xml.etree import ElementTree

ROOT = Path(__file__).resolve().parent.parent


def source_texts() -> list[str]:
    """The literal in each call of `tr`, and what the models' dialogs show. Sorted, so that moving code moves none."""
    texts = []
    for path in sorted(file for folder in ("algorithms", "core", "ui") for file in (ROOT / folder).rglob("*.py")):
        nodes = ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        arguments = [node.args[0] for node in nodes if isinstance(node, ast.Call) and ast.unparse(node.func) == "tr"]
        if path.name != "models.py" and not all(isinstance(argument, ast.Constant) for argument in arguments):
            raise ValueError(f"{path} passes tr something other than a literal")
        texts += [argument.value for argument in arguments if isinstance(argument, ast.Constant)]
    for path in sorted((ROOT / "models").glob("*.model3")):
        options = ElementTree.parse(path).iter("Option")
        texts += [
            option.get("value") for option in options if option.get("name") in ("description", "help", "ALG_DESC")
        ]
    return sorted(set(filter(None, texts)))


def translations(path: Path) -> dict[str, str]:
    messages = ElementTree.parse(path).iter("message")
    return {message.findtext("source", ""): message.findtext("translation", "") for message in messages}


def update(path: Path) -> None:
    known, tree = translations(path), ElementTree.parse(path)
    context = tree.getroot().find("context")
    for message in context.findall("message"):
        context.remove(message)
    for text in source_texts():
        message = ElementTree.SubElement(context, "message")
        ElementTree.SubElement(message, "source").text = text
        ElementTree.SubElement(
            message, "translation", {} if known.get(text) else {"type": "unfinished"}
        ).text = known.get(text)
    ElementTree.indent(tree)
    tree.write(path, encoding="utf-8", xml_declaration=True)


if __name__ == "__main__":
    for file in sorted((ROOT / "i18n").glob("*.ts")):
        update(file)
