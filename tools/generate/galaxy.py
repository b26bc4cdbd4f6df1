"""For each Galaxy tool: its fields, the links to its input files, and its command's arguments.

A tool's own file has the rest: its name, outputs, tests and help. A verb without one gets a first version.
"""

import math
import re
from dataclasses import replace
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from generate import NOTICE, ROOT, workflows
from generate.galaxy_forms import FIELD_NAMES, REPEAT_NAMES, SECTIONS, Branches, Form, forms_of
from localgrn.api.network import Network
from localgrn.api.verb import Verb
from localgrn.cli.commands import drawing_options
from localgrn.cli.options import in_galaxy, is_argument
from localgrn.core.options import FILES, REQUIRED, Kind, Option, sections_of
from localgrn.core.spelling import spell, spelling

FOLDER = "galaxy_tools/localgrn"


class _Tool:
    """Collects a form's fields together with the lines of Cheetah that use them."""

    def __init__(self, form: Form) -> None:
        self.inputs = Element("xml", name=f"{form.tool}_inputs")
        self.links: list[str] = ["@START@"]
        self.flags: list[str] = []
        self.arguments: list[str] = []
        verb, options = form.verb, dict(form.options)
        options |= {option.name: option for option in drawing_options(verb)}
        branched = {
            name.rstrip("?") for each in form.branches for _, names in each.cases.values() for name in names
        }
        branched |= {each.selector for each in form.branches}
        plain = [option for name, option in options.items() if name not in branched]
        plain.sort(
            key=lambda option: (
                option.kind is not Kind.CHOICE or not is_argument(option),
                option.kind
                not in (Kind.EXPRESSION, Kind.NETWORK, Kind.NETWORKS, Kind.GENE, Kind.FOLDER, *FILES),
            )
        )
        top = [option for option in plain if option.section == ""]
        leading = [option for option in top if option.kind is Kind.NETWORK]
        for option in leading:
            self.add(option, self.inputs, "$")
        for branches in form.branches:
            self.add_branches(branches, options)
        for option in top[len(leading) :]:
            self.add(option, self.inputs, "$")
        makes_network = verb.signature.return_annotation in (Network, "Network") and form.is_single
        if makes_network:
            SubElement(self.inputs, "expand", macro="extras")
        draws = (
            makes_network
            or verb.figure_flag
            or (verb.saves and verb.saves.with_figure)
            or "figure_format" in options
        )
        for name, title in SECTIONS.items():
            section = Element("section", name=name, title=title)
            for option in options.values():
                if option in plain and option.section == name:
                    self.add(option, section, f"${name}.")
            if draws and name == "advanced":
                SubElement(section, "expand", macro="figure_format")
            if len(section):
                self.inputs.append(section)
        self.flags += ['--threads "\\${GALAXY_SLOTS:-1}"'] * ("threads" in options) + ["--quiet"] * (
            "progress" in options
        )

    def add_branches(self, branches: Branches, options: dict[str, Option]) -> None:
        parent = SubElement(self.inputs, "conditional", name=branches.name)
        labels = {value: label for value, (label, _) in branches.cases.items()}
        select = SubElement(
            parent,
            "param",
            name=branches.selector,
            type="select",
            label=branches.label,
            **{"help": branches.help} if branches.help else {},
        )
        _add_choices(select, labels, [next(iter(labels))])
        passed, variable = options.get(branches.selector), f"${branches.name}.{branches.selector}"
        if passed and is_argument(passed):
            self.arguments.append(variable)
        for value, (_, names) in branches.cases.items():
            when, starts = SubElement(parent, "when", value=value), (len(self.links), len(self.flags))
            if passed and not is_argument(passed) and value in passed.choices:
                self.flags.append(f"{passed.flag} {value}")
            for name in names:
                option = options[name.rstrip("?")]
                required = option.default is None and not name.endswith("?")
                self.add(
                    replace(option, default=REQUIRED) if required else option, when, f"${branches.name}."
                )
            for lines, start in zip((self.links, self.flags), starts, strict=True):
                lines[start:] = _if(f"{variable} == '{value}'", lines[start:])

    def add(self, option: Option, parent: Element, prefix: str) -> None:
        kind, flag = option.kind, option.flag.partition("/")[0]
        if kind in (Kind.EXPRESSION, Kind.NETWORK, Kind.NETWORKS):
            SubElement(parent, "expand", macro=kind.name.lower() + "_or_edges" * option.or_edges)
            self.links.append(f"@LINK_{kind.name}@")
            self.flags += ["@NETWORKS_NAMES@"] * (kind is Kind.NETWORKS)
            self.arguments.append(f"${kind.name.lower()}_link")
            return
        name = FIELD_NAMES.get(option.name, option.name)
        variable, optional = prefix + name, option.default is None or option.only_if_given
        with spelling(in_galaxy):
            text = spell(option.help)
        if option.only_if_given and option.default is not None:
            text += f" Left empty: {option.choices.get(option.default, option.default)}."
        if option.many and not option.choices:
            parent = SubElement(
                parent, "repeat", name=REPEAT_NAMES.get(name, f"each_{name}"), title=option.label, help=text
            )
            loop, variable, optional, text = (
                f"#for $entry in {prefix}{parent.get('name')}",
                f"$entry.{name}",
                False,
                "",
            )
        naming = {"name": name} if is_argument(option) or name != option.name else {"argument": flag}
        field = SubElement(
            parent, "param", naming, type="", label=option.label, **{"help": text} if text else {}
        )
        if kind is Kind.FLAG:
            self.flags.append(_fill_flag(field, option, variable))
            return
        if optional and not option.many:
            field.set("optional", "true")
        value = _fill(field, option, variable, optional)
        if kind is Kind.FOLDER:
            self.links += _if(
                variable if optional else "",
                [
                    f"mkdir {name} &&",
                    f"#for $file in {variable}",
                    r"    #set $file_name = re.sub(r'[^\w.-]', '_', str($file.element_identifier))",
                    f"    ln -s '$file' '{name}/$file_name' &&",
                    "#end for",
                ],
            )
        elif kind in FILES:
            link = [
                f"#set {value} = $link_name({option.label!r}, {variable})",
                f"ln -s '{variable}' {value} &&",
            ]
            self.links += _if(variable if optional else "", link)
        if is_argument(option):
            self.arguments.append(value)
        elif option.many and not option.choices:
            self.flags += [loop, f"    {flag} {value}", "#end for"]
        else:
            test = variable if kind in (*FILES, Kind.FOLDER, Kind.TEXT, Kind.CHOICE) else f"str({variable})"
            self.flags += _if(test if optional else "", [f"{flag} {value}"])


def _if(test: str, lines: list[str]) -> list[str]:
    return [f"#if {test}", *(f"    {line}" for line in lines), "#end if"] if test and lines else lines


def _add_choices(field: Element, choices: dict[str, str], selected: list[str]) -> None:
    for value, label in choices.items():
        SubElement(
            field, "option", value=value, **{"selected": "true"} if value in selected else {}
        ).text = label


def _fill_flag(field: Element, option: Option, variable: str) -> str:
    on, _, off = option.flag.partition("/")
    if off and option.default is None:
        field.set("type", "select")
        _add_choices(field, {"": "By default", on: "Yes", off: "No"}, [""])
    else:
        field.attrib |= {
            "type": "boolean",
            "truevalue": on,
            "falsevalue": off,
            "checked": str(bool(option.default)).lower(),
        }
    return variable


def _fill(field: Element, option: Option, variable: str, optional: bool) -> str:
    """Complete a field. Returns what stands for its value on the command line."""
    kind, default = option.kind, None if optional or option.default is REQUIRED else option.default
    if kind in (*FILES, Kind.FOLDER):
        field.attrib |= {"type": "data", "format": option.formats}
        field.attrib |= {"type": "data_collection", "collection_type": "list"} if kind is Kind.FOLDER else {}
        return option.name if kind is Kind.FOLDER else f"${option.name}_link"
    if kind is Kind.CHOICE:
        field.attrib |= {"type": "select"} | (
            {"multiple": "true", "optional": "false"} if option.many else {}
        )
        choices = list(option.choices)
        _add_choices(
            field,
            dict(option.choices),
            choices if option.many else [] if optional else [default or choices[0]],
        )
        return f"'{variable}'"
    if kind in (Kind.INTEGER, Kind.NUMBER):
        bounds = {
            "value": default,
            "min": max(option.low, option.above),
            "max": option.high if option.high < 2**31 else None,
        }
        field.set("type", "integer" if kind is Kind.INTEGER else "float")
        field.attrib |= {
            key: str(number) for key, number in bounds.items() if number is not None and math.isfinite(number)
        }
        return variable
    field.attrib |= {"type": "text", "optional": str(optional).lower()} | (
        {} if default is None else {"value": default}
    )
    SubElement(field, "expand", macro="as_typed" if optional else "required_as_typed")
    return f"${{quote(str({variable}){'.strip()' * (kind is Kind.GENE)})}}"


def _macros(form: Form) -> str:
    tool, name = _Tool(form), form.tool.upper()
    indent(tool.inputs, "    ", level=1)
    # After "--", a gene's name may start with a hyphen.
    tokens = {
        "LINKS": tool.links,
        "ARGUMENTS": [*tool.flags, *["--"] * bool(tool.arguments), *tool.arguments],
    }
    texts = [
        f'    <token name="@{name}_{part}@"><![CDATA[\n' + "\n".join(lines) + "\n    ]]></token>\n"
        for part, lines in tokens.items()
    ]
    return f"    {tostring(tool.inputs, 'unicode')}\n" + "".join(texts)


def _first_version(form: Form) -> str:
    saves, about = form.verb.saves, sections_of(form.verb.function)[""]
    outputs = ['<expand macro="summary"/>']
    if saves and saves.folder:
        found = '<discover_datasets pattern="__name_and_ext__" directory="output"/>'
        outputs.append(
            f'<collection name="files" type="list" label="${{tool.name}} on ${{on_string}}: files">{found}</collection>'
        )
    elif saves:
        outputs.append(
            '<data name="table" format="tabular" from_work_dir="output" label="${tool.name} on ${on_string}: table"/>'
        )
    template = (ROOT / "tools/generate/galaxy_tool.xml").read_text("utf-8")
    words = {
        "tool": form.tool,
        "TOOL": form.tool.upper(),
        "name": form.tool.capitalize().replace("_", " "),
        "about": about,
        "outputs": "\n        ".join(outputs),
        "command": f"{form.verb.command}{' --output output' * bool(saves)}",
    }
    return re.sub(r"%(\w+)%", lambda word: words[word[1]], template)


def files(verbs: list[Verb]) -> dict[str, str]:
    forms = [form for verb in verbs if verb.command for form in forms_of(verb)]
    lacking = {
        path: _first_version(form)
        for form in forms
        if not (ROOT / (path := f"{FOLDER}/{form.tool}.xml")).exists()
    }
    macros = f"<!-- {NOTICE} -->\n<macros>\n{''.join(map(_macros, forms))}</macros>\n"
    return lacking | {f"{FOLDER}/macros_generated.xml": macros} | workflows.files(macros)
