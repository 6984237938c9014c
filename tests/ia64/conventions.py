"""What the records that `readelf -u` prints mean, by the plain stack of states that the Itanium
conventions describe. It shares nothing with the library's decoder."""

import re
from dataclasses import dataclass, field

from support.firmware import run

FUNCTION = re.compile(r"^<.*>: \[0x(\w+)-0x(\w+)\].*\n.*\n((?:\s+[RPBX]\d+:.*\n)*)", re.M)
RECORD = re.compile(r"([RPBX]\d+):(\w+)\((.*)\)")
DEFAULT_ORDER = ("rp", "pfs", "psp", "pr", "unat", "lc", "fpsr", "priunat")
FOREVER = 1 << 32


@dataclass
class Region:
    is_body: bool
    length: int
    records: list = field(default_factory=list)  # (name, fields), the header first


@dataclass
class Function:
    start: int
    end: int
    regions: list

    def slots(self):
        return (bundle + slot for bundle in range(self.start, self.end, 16) for slot in range(3))


def functions(elf):
    """And the formats that they use."""
    found, formats = [], set()
    for start, end, text in FUNCTION.findall(run("ia64-linux-gnu-readelf", "-u", elf).stdout):
        regions = []
        for kind, name, arguments in RECORD.findall(text):
            fields = dict(re.findall(r"(?:(\w+)=)?(\[.*?\]|[^,]+)", arguments))
            if kind[0] == "R":
                regions.append(Region(name == "body", int(fields["rlen"])))
            regions[-1].records.append((name, fields))
            formats.add(kind)
        found.append(Function(int(start, 16), int(end, 16), regions))
    return found, formats


def subject(name):
    return name.removeprefix("ar.").removeprefix("@")


def listed(fields, *keys):
    return [subject(each) for key in keys for each in re.findall(r"[\w.]+", fields.get(key, ""))]


def memory(fields):
    if "spoff" in fields:
        return f"[sp{int(fields['spoff'], 16):+}]"
    return f"[psp{16 - int(fields['pspoff'].split('-')[1], 16):+}]"


def prologue_saves(region):
    """(time, subject, place) for each save that the R2 and P records describe."""
    where, when, in_area, spilled = {}, {}, [], []
    next_gr, top, spill_mask = 32, 16, ""
    for name, fields in region.records:
        what, _, how = name.partition("_")
        if name == "prologue_gr":
            next_gr = int(fields["grsave"][1:])
            for each in listed(fields, "mask"):
                where[each], next_gr = f"r{next_gr}", next_gr + 1
        elif name in ("gr_gr", "br_gr"):
            first = int((fields.get("gr") or fields[""])[1:])
            named = listed(fields, "grmask", "brmask")
            where |= {each: f"r{first + index}" for index, each in enumerate(named)}
            spilled += named
        elif how == "mem":
            in_area += listed(fields, "grmask", "frmask", "brmask")
        elif name == "spill_mask":
            spill_mask = fields["imask"].strip("[]").replace(",", "")
        elif name == "spill_base":
            top = int(memory(fields)[4:-1])
        elif what == "mem":
            when["psp"] = int(fields["t"])
            where |= {"psp": f"sp+{fields['size']}"} if "size" in fields else {}
        elif name == "unwabi":
            where["interrupts"] = "yes"
        elif name == "rp_br":
            where["link"], when["link"] = fields["reg"], -1
        elif how.startswith("when"):
            when[what + "*" * how.endswith("mem")] = int(fields["t"])
        elif what != "spill" and how in ("sprel", "psprel"):
            where[what + "*" * (what == "priunat")] = memory(fields)
        elif how == "gr":
            where[what] = fields["reg"]

    def order(name):
        return "rbf".index(name[0]), int(name[1:])

    for each in sorted(in_area, key=order, reverse=True):
        top -= 16 if each[0] == "f" else 8
        where[each] = f"[psp{top:+}]"
    for file in "rbf":
        times = [time for time, each in enumerate(spill_mask) if each == file]
        when |= zip(sorted((n for n in in_area + spilled if n[0] == file), key=order), times)
    for each in DEFAULT_ORDER:
        if each in when and each not in where:
            where[each], next_gr = f"r{next_gr}", next_gr + 1
    return [(when.get(each, region.length - 1), each.rstrip("*"), where[each]) for each in where]


def general_saves(region, predicates):
    for name, fields in region.records:
        if "t" in fields and "reg" in fields and predicates >> int(fields.get("qp", "p0")[1:]) & 1:
            # readelf drops the upper bits of a target register's number.
            place = None if name.startswith("restore") else fields.get("treg") or memory(fields)
            yield int(fields["t"]), subject(fields["reg"]), place and place + "?" * (
                "treg" in fields
            )


def changes(region, predicates):
    own = [] if region.is_body else prologue_saves(region)
    return sorted([*own, *general_saves(region, predicates)], key=lambda change: change[0])


def after_changes(state, listing, slot):
    return state | {name: place for time, name, place in listing if time < slot}


def rules(function, predicates):
    """For each slot, where each saved register is."""
    stack, labels, state = [], {}, {}
    for region in function.regions:
        epilogue = None
        for name, fields in region.records:
            if name == "label_state":
                labels[fields["label"]] = (state, list(stack))
            elif name == "copy_state":
                state, stack = labels[fields["label"]][0], list(labels[fields["label"]][1])
            elif name == "epilogue":
                epilogue = (region.length - 1 - int(fields["t"]), int(fields["ecount"]) + 1)
        if not region.is_body:
            stack.append(state)
        listing = changes(region, predicates)
        for slot in range(region.length):
            now = after_changes(state, listing, slot)
            if epilogue and slot > epilogue[0]:
                outer = stack[-epilogue[1]]
                framed = [name for name in now if name == "psp" or "[" in (now[name] or "")]
                now |= {name: outer.get(name) for name in framed}
            now = {name: place for name, place in now.items() if place}
            yield {"psp": "sp+0", "rp": now.pop("link", "b0")} | now
        state = after_changes(state, listing, FOREVER)
        if epilogue:
            state, stack = stack[-epilogue[1]], stack[: -epilogue[1]]
