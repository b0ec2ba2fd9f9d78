import ast
import re
import runpy
from string import Formatter

import pytest
from command_line import CommandLine, printed_by
from conftest import ROOT
from qgis.PyQt.QtCore import QTranslator

texts = runpy.run_path(str(ROOT / "scripts/texts.py"))
each_language = pytest.mark.parametrize("language", ["es", "zh_CN"])


def placeholders(text):
    return sorted((name, form) for _, name, form, _ in Formatter().parse(text) if name is not None)


@each_language
def test_every_text_is_translated_with_its_placeholders(language):
    translated = texts["translations"](ROOT / f"i18n/lookalike_{language}.ts")
    assert set(translated) == set(texts["source_texts"]()), "run scripts/translate"
    assert [text for text, own in translated.items() if not own or placeholders(own) != placeholders(text)] == []


@each_language
def test_the_compiled_file_is_current(language, qgis_app):
    compiled = QTranslator()
    assert compiled.load(str(ROOT / f"i18n/lookalike_{language}.qm"))
    translated = texts["translations"](ROOT / f"i18n/lookalike_{language}.ts")
    assert {text: compiled.translate("Lookalike", text.encode()) for text in translated} == translated


def test_no_refusal_or_caption_is_a_bare_literal():
    shown = {
        "LookalikeError",
        "setText",
        "setToolTip",
        "setPlaceholderText",
        "setWindowTitle",
        "QLabel",
        "addAction",
        "warn",
        "info",
    }
    bare = []
    for path in (file for folder in ("algorithms", "core", "ui") for file in (ROOT / folder).rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Call) and ast.unparse(node.func).split(".")[-1] in shown:
                parts = [
                    part
                    for value in node.args
                    for part in (value.values if isinstance(value, ast.JoinedStr) else [value])
                ]
                words = [part.value for part in parts if isinstance(part, ast.Constant) and isinstance(part.value, str)]
                bare += [
                    (path.name, text)
                    for text in words
                    if re.search(r"[a-z]", re.sub("<.*?>", "", text)) and text != "Lookalike"
                ]
    assert bare == []


@pytest.mark.parametrize(("locale", "language"), [("es", "es"), ("zh-Hans", "zh_CN")])
def test_an_error_from_core_comes_in_the_users_language(tmp_path, locale, language):
    qgis = CommandLine(tmp_path)
    with qgis.settings.open("a") as settings:
        settings.write(f"[locale]\noverrideFlag=true\nuserLocale={locale}\n")
    done = qgis.call("run", "lookalike:kltransform", "--", "INPUT=/nowhere.tif", f"OUTPUT={tmp_path}/pc.tif")
    own = texts["translations"](ROOT / f"i18n/lookalike_{language}.ts")["“{path}” does not exist: check the path."]
    assert own.format(path="/nowhere.tif") in done.stderr


def test_the_plugin_follows_the_language_that_qgis_was_started_in(tmp_path):
    script = (
        "import qgis.core, lookalike; app = qgis.core.QgsApplication([], False); app.setTranslation('es');"
        "plugin = lookalike.classFactory(None); plugin.initProcessing();"
        "print(ascii(app.processingRegistry().algorithmById('lookalike:buildindex').displayName())); plugin.unload()"
    )
    printed = printed_by(script, tmp_path)
    assert printed == ascii(texts["translations"](ROOT / "i18n/lookalike_es.ts")["Build index"])
