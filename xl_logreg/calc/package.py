"""Builds the .oxt: the extension's code, and its interface, jobs and menu from the catalogue."""

import json
import zipfile
import zlib
from importlib.metadata import version
from pathlib import Path

from xl_logreg.sheet import selection
from xl_logreg.sheet.catalogue import FUNCTIONS, Function

IDENTIFIER = "org.xllogreg"
MENU = {
    "analyse": "Analyse this table",
    "chart": "Boundary chart",
    "report": "Report",
    "help": "Help",
}
_OOO = "http://openoffice.org/2001"
_MEDIA_TYPES = {
    "types.idl": "uno-typelibrary;type=RDB",
    "component.py": "uno-component;type=Python",
    "Jobs.xcu": "configuration-data",
    "Addons.xcu": "configuration-data",
}


def _files(interpreter: str) -> dict[str, str]:
    paths = [*sorted(Path(__file__).with_name("extension").glob("*.py")), Path(selection.__file__)]
    code = {path.name: path.read_text("utf-8") for path in paths}
    functions = {f.name: {"help": f.help, "arguments": f.argument_help} for f in FUNCTIONS.values()}
    command = [interpreter, "-P", "-m", "xl_logreg.calc.worker"]
    setup = {"module": IDENTIFIER, "command": command, "functions": functions, "menu": MENU}
    code["setup.json"] = json.dumps(setup)
    entry = '<m:file-entry m:full-path="{}" m:media-type="application/vnd.sun.star.{}"/>'
    entries = "".join(entry.format(*item) for item in _MEDIA_TYPES.items())
    interface = "interface XFunctions {\n" + "".join(map(_method, FUNCTIONS.values())) + "};"
    return {f"pythonpath/xl_logreg_calc/{name}": text for name, text in code.items()} | {
        "META-INF/manifest.xml": f'<m:manifest xmlns:m="{_OOO}/manifest">{entries}</m:manifest>',
        "types.idl": f"module org {{ module xllogreg {{ {interface} }}; }};\n",
        "component.py": "from xl_logreg_calc.components import g_ImplementationHelper\n",
        "Jobs.xcu": _jobs(),
        "Addons.xcu": _menu(),
    }


def stamp(interpreter: str) -> str:
    """The extension's version, with a checksum by which `doctor` tells a stale one."""
    return f"{version('xl-logreg')}.{zlib.crc32(json.dumps(_files(interpreter)).encode())}"


def write_extension(path: Path, interpreter: str) -> None:
    description = (
        '<description xmlns="http://openoffice.org/extensions/description/2006">'
        f'<identifier value="{IDENTIFIER}"/><version value="{stamp(interpreter)}"/></description>'
    )
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in (_files(interpreter) | {"description.xml": description}).items():
            archive.writestr(name, text)


def _method(function: Function) -> str:
    cells = "sequence< sequence< any > >"  # with double, text and blanks would arrive as zeros
    parameters = ["[in] com::sun::star::beans::XPropertySet document"]
    parameters += [f"[in] {cells} a{index}" for index in range(len(function.arguments))]
    parameters += ["[in] sequence< any > options"] * bool(function.options)
    return f"{cells} {function.name}({', '.join(parameters)});\n"


def _node(name: str, *children: str, **properties: str) -> str:
    """Fused, so that other extensions' entries stay."""
    prop = '<prop oor:name="{}" oor:type="xs:string" oor:op="fuse"><value>{}</value></prop>'
    inner = "".join([*(prop.format(*item) for item in properties.items()), *children])
    return f'<node oor:name="{name}" oor:op="fuse">{inner}</node>'


def _configuration(name: str, *nodes: str) -> str:
    return (
        f'<oor:component-data xmlns:oor="{_OOO}/registry" oor:package="org.openoffice.Office" '
        f'xmlns:xs="http://www.w3.org/2001/XMLSchema" oor:name="{name}">{"".join(nodes)}'
        "</oor:component-data>"
    )


def _jobs() -> str:
    service, actions = f"{IDENTIFIER}.Actions", [*MENU, "load"]
    jobs = (_node(f"logreg_{a}", _node("Arguments", action=a), Service=service) for a in actions)
    on_load = _node("OnLoad", _node("JobList", _node("logreg_load")))
    return _configuration("Jobs", _node("Jobs", *jobs), _node("Events", on_load))


def _menu() -> str:
    items = (
        _node(f"m{index}", Title=title, URL=f"vnd.sun.star.job:alias=logreg_{action}")
        for index, (action, title) in enumerate(MENU.items())
    )
    context = "com.sun.star.sheet.SpreadsheetDocument"
    menu = _node(IDENTIFIER, _node("Submenu", *items), Title="LogReg", Context=context)
    return _configuration("Addons", _node("AddonUI", _node("OfficeMenuBar", menu)))
