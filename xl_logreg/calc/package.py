"""Builds the .oxt: the extension's code, and its interface, jobs and menu from the catalogue."""

import io
import json
import zipfile
import zlib
from importlib.metadata import version
from pathlib import Path

from xl_logreg.sheet import selection
from xl_logreg.sheet.catalogue import FUNCTIONS, Function

IDENTIFIER = "org.xllogreg"
MENU = {"chart": "Boundary chart", "report": "Report", "help": "Help"}
_MEDIA_TYPES = {
    "types.idl": "uno-typelibrary;type=RDB",
    "component.py": "uno-component;type=Python",
    "Jobs.xcu": "configuration-data",
    "Addons.xcu": "configuration-data",
}


def _files(interpreter: str) -> dict[str, str]:
    sources = {
        path.name: path for path in sorted(Path(__file__).with_name("extension").glob("*.py"))
    }
    code = {
        name: path.read_text("utf-8")
        for name, path in (sources | {"selection.py": Path(selection.__file__)}).items()
    }
    functions = {
        name: {"help": f.help, "arguments": f.argument_help} for name, f in FUNCTIONS.items()
    }
    command = [interpreter, "-P", "-m", "xl_logreg.calc.worker"]
    code["setup.json"] = json.dumps(
        {"module": IDENTIFIER, "command": command, "functions": functions}
    )
    entries = "".join(
        f'<m:file-entry m:full-path="{name}" m:media-type="application/vnd.sun.star.{kind}"/>'
        for name, kind in _MEDIA_TYPES.items()
    )
    methods = "\n".join(map(_method, FUNCTIONS.values()))
    return {f"pythonpath/xl_logreg_calc/{name}": text for name, text in code.items()} | {
        "META-INF/manifest.xml": f'<m:manifest xmlns:m="http://openoffice.org/2001/manifest">{entries}</m:manifest>',
        "types.idl": f"module org {{ module xllogreg {{ interface XFunctions {{\n{methods}\n}}; }}; }};\n",
        "component.py": "from xl_logreg_calc.components import g_ImplementationHelper\n",
        "Jobs.xcu": _jobs(),
        "Addons.xcu": _menu(),
    }


def stamp(interpreter: str) -> str:
    """The extension's version, with a checksum by which `doctor` tells a stale one."""
    return f"{version('xl-logreg')}.{zlib.crc32(json.dumps(_files(interpreter)).encode())}"


def extension(interpreter: str) -> bytes:
    description = (
        '<description xmlns="http://openoffice.org/extensions/description/2006">'
        f'<identifier value="{IDENTIFIER}"/><version value="{stamp(interpreter)}"/>'
        '<display-name><name lang="en">xl_logreg</name></display-name></description>'
    )
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, text in (_files(interpreter) | {"description.xml": description}).items():
            archive.writestr(name, text)
    return content.getvalue()


def _method(function: Function) -> str:
    # With double in place of any, text and blanks would arrive as zeros.
    cells = "sequence< sequence< any > >"
    parameters = [
        "com::sun::star::beans::XPropertySet document",
        *(f"{cells} a{index}" for index in range(len(function.arguments))),
    ]
    parameters += ["sequence< any > options"] * bool(function.options)
    return f"{cells} {function.name}({', '.join(f'[in] {p}' for p in parameters)});"


def _node(name: str, *children: str, new: bool = False, **properties: str) -> str:
    values = "".join(
        f'<prop oor:name="{key}" oor:type="xs:string" oor:op="fuse"><value>{value}</value></prop>'
        for key, value in properties.items()
    )
    return (
        f"""<node oor:name="{name}"{' oor:op="replace"' * new}>{values}{"".join(children)}</node>"""
    )


def _configuration(name: str, *nodes: str) -> str:
    spaces = 'xmlns:oor="http://openoffice.org/2001/registry" xmlns:xs="http://www.w3.org/2001/XMLSchema"'
    return f'<oor:component-data {spaces} oor:name="{name}" oor:package="org.openoffice.Office">{"".join(nodes)}</oor:component-data>'


def _jobs() -> str:
    jobs = (
        _node(
            f"logreg_{action}",
            _node("Arguments", action=action),
            new=True,
            Service=f"{IDENTIFIER}.Actions",
        )
        for action in [*MENU, "load"]
    )
    # "fuse" joins the other extensions' jobs for this event, where "replace" would drop them.
    on_load = _node("OnLoad", _node("JobList", _node("logreg_load", new=True)), new=True).replace(
        "replace", "fuse", 1
    )
    return _configuration("Jobs", _node("Jobs", *jobs), _node("Events", on_load))


def _menu() -> str:
    context = "com.sun.star.sheet.SpreadsheetDocument"
    items = (
        _node(
            f"m{index}",
            new=True,
            Title=title,
            URL=f"vnd.sun.star.job:alias=logreg_{action}",
            Target="_self",
            Context=context,
        )
        for index, (action, title) in enumerate(MENU.items())
    )
    menu = _node(IDENTIFIER, _node("Submenu", *items), new=True, Title="LogReg", Context=context)
    return _configuration("Addons", _node("AddonUI", _node("OfficeMenuBar", menu)))
