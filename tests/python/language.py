# Each assertion holds in Python (`python3 language.py`), and in our evaluator (`cargo test python::`).
# A section starts at `# %%`, and needs nothing from the others.

# %% numbers
assert (7 // 2, -7 // 2, 7 // -2, -7 % 3, 7 % -3, 2**10, 2**-1, 7 / 2) == (3, -4, -4, 2, -2, 1024, 0.5, 3.5)
assert (7.5 // 2, -7.5 % 2, 1 << 4, 6 & 3, 6 | 3, 6 ^ 3, ~5, True + True) == (3.0, 0.5, 16, 2, 7, 5, -6, 2)
assert str([round(2.5), round(3.5), round(2.675, 2), round(7), abs(-2), divmod(7, 2)]) == "[2, 4, 2.67, 7, 2, (3, 1)]"
assert str([1e16, 1e15, 0.0001, 0.00001, 0.1 + 0.2, -0.0]) == (
    "[1e+16, 1000000000000000.0, 0.0001, 1e-05, 0.30000000000000004, -0.0]"
)
assert [int(" 1_000 "), int(-2.9), float("1e3"), int(True), bool("")] == [1000, -2, 1000.0, 1, False]
assert [round(1250, -2), round(-1351, -2)] == [1200, -1400]
assert 1 == 1.0 == True and 1 < 2 <= 2 != 3 and not 1 < 2 < 2 and "1" != 1 and float("nan") != float("nan")
assert (0 or "a", 1 and [], None is None, [] is not [], "a" if 0 else "b") == ("a", [], True, True, "b")

# %% strings
s = "  Order ID-2 "
assert s.strip().lower().replace(" ", "_").replace("-", "_") == "order_id_2"
assert (s.split(), s.split(None, 1), "a,,b".split(","), "a.b.c".rsplit(".", 1)) == (
    ["Order", "ID-2"], ["Order", "ID-2 "], ["a", "", "b"], ["a.b", "c"],
)
assert ("héllo"[1], "héllo"[-3:], "héllo"[::-1], "héllo"[::2], "ab"[5:], len("héllo")) == ("é", "llo", "olléh", "hlo", "", 5)
assert ("a_b".title(), "aB".capitalize(), "7".zfill(3), "-7".zfill(3), "ab".center(5, "*")) == ("A_B", "Ab", "007", "-07", "**ab*")
assert "a=b=c".partition("=") == ("a", "=", "b=c") and "ab".rpartition("=") == ("", "", "ab")
assert "x_id".endswith(("_id", "_key")) and "x_id".removeprefix("x_") == "id" and "é_".find("_") == 1
assert "ab".replace("", "-") == "-a-b-" and "aaa".replace("a", "b", 2) == "bba" and "xxa".lstrip("x") == "a"
assert "12".isdigit() and not "".isdigit() and "a1".isalnum() and "b" in "abc" and "ab" * 2 == "abab"
assert repr(["it's", 'a"b', "\n", None, (1,), {"k": 1.0}]) == """["it's", 'a"b', '\\n', None, (1,), {'k': 1.0}]"""
assert "a\tb\x41\101\u00e9\
c" == "a" + chr(9) + "bAAéc" and r"\d\\" == "\\d\\\\" and "a" "b" == "ab"

# %% formatting
n, name = 1234.5, "id"
assert f"{n:,.2f}|{n:10.1f}|{0.256:.1%}|{5:03d}|{-5:04}|{name:>4}|{name:*^5}|{name!r}|{{x}}" == (
    "1,234.50|    1234.5|25.6%|005|-005|  id|*id**|'id'|{x}"
)
assert f"{name=} {n:.{1}f} {1234567:,} {n:.2e} {True} {None} {{{name}}}" == "name='id' 1234.5 1,234,567 1.23e+03 True None {id}"
assert f"{0.25:g} {1e6:g} {123456.0:g} {0.00001234:.2g} {12.0:.3} {100.0:.3} {0.0:g}" == "0.25 1e+06 123456 1.2e-05 12.0 1e+02 0"
assert "{} {k} {{}} {:>3}".format(1, 2, k="x") == "1 x {}   2" and "{1}{0[a]}".format({"a": 1}, 2) == "21"
assert "%s=%d %5.1f%% %-3s|%03d %r" % ("a", 2.9, 2.55, "b", 7, "c") == "a=2   2.5% b  |007 'c'"
assert "%(a)s" % {"a": 1} == "1" and "%s" % [1] == "[1]" and "{name}".format(**locals()) == "id"

# %% lists
a = [3, 1, 2]
b = a
b += [4]
a.insert(-1, 9), a.remove(1), a.extend("x")
assert a == [3, 2, 9, 4, "x"] and a.pop() == "x" and a.pop(0) == 3 and a.index(9) == 1
a[1:2] = [7, 8]
del a[0]
assert (a, a[::-1], a[-2:], a[5:], a * 2) == ([7, 8, 4], [4, 8, 7], [8, 4], [], [7, 8, 4, 7, 8, 4])
first, *middle, last = range(4)
assert (first, middle, last, [*middle, *"a"]) == (0, [1, 2], 3, [1, 2, "a"])
assert sorted(["bb", "a", "cc"], key=len, reverse=True) == ["bb", "cc", "a"] and (1, "b") < (1, "c") < (2,)
assert (max([1, 3], default=0), min("b", "a"), max([], default=0), sum([[1], [2]], [])) == (3, "a", 0, [1, 2])
assert list(zip("ab", range(5, 0, -2))) == [("a", 5), ("b", 3)] and list(enumerate("a", 1)) == [(1, "a")]
assert list(map(str.upper, filter(None, ["a", ""]))) == ["A"] and list(reversed([1, 2])) == [2, 1]
columns = ["a", "b", "c"]
for column in columns:
    columns.remove(column)
assert columns == ["b"]

# %% dicts and sets
d = {"b": 1, "a": 2, 1: 3, 1.0: 4, **{"b": 5}}
assert list(d.items()) == [("b", 5), ("a", 2), (1, 4)] and d.get("z", 0) == 0 and d.setdefault("z", []) == []
assert d.pop("a") == 2 and list(d) == ["b", 1, "z"] and d["z"] == [] and {"a": 1, "b": 2} == {"b": 2, "a": 1}
assert dict(zip("ab", [1, 2]), c=3) | {"a": 0} == {"a": 0, "b": 2, "c": 3} and list(dict.fromkeys("aba")) == ["a", "b"]
s = set("abc")
s -= {"a"}
s.add("z")
assert s == {"b", "c", "z"} and {"b"} < s and s.issuperset(["b"]) and sorted(s ^ {"b", "y"}) == ["c", "y", "z"]
assert {"a": 1, "b": 2}.keys() - ["a"] == {"b"} and s.intersection("bx") == {"b"} and {(1, "a")} == {(1, "a")}
assert {k: v for k, v in [(1, 2), (3, 4)] if k > 1} == {3: 4} and [x + y for x in "ab" for y in "cd" if y > "c"] == ["ad", "bd"]

# %% functions
def describe(a, b=2, *rest, key=None, **options):
    return a, b, rest, key, options

assert describe(1) == (1, 2, (), None, {}) and describe(*[1, 2, 3], **{"key": 4, "x": 5}) == (1, 2, (3,), 4, {"x": 5})

def counter():
    count = 0
    def add():
        nonlocal count
        global total
        count += 1
        total = count
        return count
    return add

add = counter()
assert (add(), add(), total) == (1, 2, 2)
assert [f() for f in [lambda: n for n in range(2)]] == [1, 1] and [f() for f in [lambda n=n: n for n in range(2)]] == [0, 1]
assert [y for x in [1, 2] if (y := x * 2) > 2] == [4] and y == 4

import functools

def twice(function):
    @functools.wraps(function)
    def wrapper(*args):
        return function(function(*args))
    return wrapper

@twice
def grow(n: "Unknown") -> int:
    return n + 1

assert (grow(1), grow.__name__) == (3, "grow")

# %% generators
def evens(limit):
    for n in range(limit):
        if n % 2:
            continue
        yield n
    yield from "a"

numbers = evens(5)
assert next(numbers) == 0 and list(numbers) == [2, 4, "a"] and list(numbers) == [] and next(numbers, 9) == 9
pairs = iter(range(4))
assert list(zip(pairs, pairs)) == [(0, 1), (2, 3)]
assert next(1 // n for n in [1, 0]) == 1 and any(1 // n for n in [1, 0]) and all([]) and sum(n for n in [1, 2]) == 3

# %% control
log = []
for n in range(3):
    if n == 1:
        break
else:
    log.append("never")
while n < 3:
    n += 1
else:
    log.append(n)

def attempt(work):
    try:
        work()
    except (KeyError, IndexError) as error:
        return type(error).__name__
    except ArithmeticError:
        return "arithmetic"
    except Exception as error:
        return type(error).__name__
    else:
        return "fine"
    finally:
        log.append("done")

def unbound():
    log = log + []

works = [lambda: {}[1], lambda: [][0], lambda: 1 / 0, lambda: int("x"), lambda: "a" + 1, lambda: nope, unbound, list]
assert [attempt(work) for work in works] == [
    "KeyError", "IndexError", "arithmetic", "ValueError", "TypeError", "NameError", "UnboundLocalError", "fine",
]
assert log == [3] + ["done"] * 8 and attempt(lambda: None.x) == "AttributeError"

class Empty(ValueError):
    def __init__(self, name):
        super().__init__(f"{name} is empty")

try:
    try:
        raise Empty("a")
    except KeyError:
        assert False
    except ValueError:
        raise
except Empty as error:
    message = str(error)
assert message == "a is empty"

def kind(value):
    match value:
        case "a" | "b": return 1
        case [first, *rest] if rest: return rest
        case {"k": found}: return found
        case None: return 4
        case int(): return 5
        case _: return 6

assert [kind(it) for it in ["b", [1, 2], {"k": 3}, None, 0, [1]]] == [1, [2], 3, 4, 5, 6]

# %% context managers
from contextlib import contextmanager, suppress

log = []

@contextmanager
def step(name):
    log.append(name)
    try:
        yield name.upper()
    finally:
        log.append("end")

class Timer:
    def __enter__(self):
        return 1
    def __exit__(self, kind, error, trace):
        log.append(kind is None)

def run():
    with step("a") as upper, Timer() as one:
        return upper, one

with suppress(KeyError), step("b"):
    {}[1]
assert run() == ("A", 1) and log == ["b", "end", "a", True, "end"]

# %% classes
from abc import ABC, abstractmethod

class Base(ABC):
    KEYS = ["id"]
    ALL = KEYS + ["ts"]
    def __init__(self, name):
        self._name = name
    @property
    def name(self):
        return self._name
    @name.setter
    def name(self, value):
        self._name = value.lower()
    @classmethod
    def make(cls):
        return cls(cls.__name__)
    @staticmethod
    def double(n):
        return n * 2
    @abstractmethod
    def keys(self): ...

class Orders(Base):
    def __init__(self, name, extra="x"):
        super().__init__(name)
        self.extra = extra
    def keys(self):
        return self.ALL + [self.extra]
    def __call__(self, n):
        return self.double(n)
    def __repr__(self):
        return f"<{self.name}>"

orders = Orders.make()
assert (orders.keys(), orders(2), str(orders), isinstance(orders, Base)) == (["id", "ts", "x"], 4, "<Orders>", True)
orders.name = "B"
assert vars(orders) == {"_name": "b", "extra": "x"} and getattr(orders, "z", 1) == 1 and not hasattr(orders, "z")
assert type("a") is str and isinstance(True, int) and isinstance([], (str, list)) and not isinstance("a", list | None)

# %% records
from collections import namedtuple
from dataclasses import asdict, dataclass, field, replace
from enum import Enum, auto
from typing import List, NamedTuple, Optional

@dataclass(frozen=True)
class Config:
    table: str
    keys: List[str] = field(default_factory=lambda: ["id"])
    order: Optional[str] = None

config = Config("t", order="ts")
assert asdict(replace(config, table="u")) == {"table": "u", "keys": ["id"], "order": "ts"}
assert config == Config("t", ["id"], "ts") != Config("u") and repr(config) == "Config(table='t', keys=['id'], order='ts')"

class Pair(NamedTuple):
    left: int
    right: int = 2

Point = namedtuple("Point", "x y")
x, y = Point(1, y=2)
assert Pair(1) == (x, y) and Pair(1)[1] == 2 and Point(1, 2)._replace(x=3)._asdict() == {"x": 3, "y": 2}

class Keep(Enum):
    FIRST = auto()
    LAST = auto()

class Name(str, Enum):
    ID = "id"

assert Keep(2) is Keep.LAST is Keep["LAST"] and [it.name for it in Keep] == ["FIRST", "LAST"] and str(Keep.LAST) == "Keep.LAST"
assert Name.ID == "id" and Name.ID.upper() == "ID" and Keep.FIRST != 1 and {Keep.FIRST: 1}[Keep.FIRST] == 1

# %% tools
import copy, itertools, operator
from collections import Counter, defaultdict
from functools import partial, reduce

assert reduce(operator.add, [1, 2], 3) == 6 and partial(sorted, reverse=True)([1, 2]) == [2, 1]
assert list(itertools.chain(*{"a": 1}.items())) == ["a", 1] and list(itertools.chain.from_iterable(["ab"])) == ["a", "b"]
assert list(itertools.combinations("abc", 2)) == [("a", "b"), ("a", "c"), ("b", "c")]
assert list(itertools.product("a", [1, 2])) == [("a", 1), ("a", 2)] and operator.itemgetter(1)("ab") == "b"
assert [(key, len(list(group))) for key, group in itertools.groupby("aab")] == [("a", 2), ("b", 1)]
groups = defaultdict(list)
groups["a"].append(1)
deep = copy.deepcopy(groups)
deep["a"].append(2)
assert groups == {"a": [1]} and Counter("abb").most_common(1) == [("b", 2)] and Counter("a")["z"] == 0

# %% times and decimals
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal

time = datetime(2024, 2, 28, 23, 5)
assert str(time + timedelta(days=1, hours=1)) == "2024-03-01 00:05:00" and str(date(2024, 3, 1) - timedelta(1)) == "2024-02-29"
assert time.strftime("%Y%m%d %I%p %b %a") == "20240228 11PM Feb Wed" and f"{time:%H:%M}" == "23:05"
assert datetime.strptime("28/2/2024 23:05", "%d/%m/%Y %H:%M") == time == datetime.fromisoformat("2024-02-28T23:05:00")
assert time.replace(tzinfo=timezone.utc).isoformat() == "2024-02-28T23:05:00+00:00" and time.date().day == 28
assert str(datetime(2024, 1, 1) - time) == "-59 days, 0:55:00" and timedelta(minutes=1.5).total_seconds() == 90
assert str(Decimal("1.10") + 2) == "3.10" and str(Decimal("1.5") * Decimal("2.0")) == "3.00" and Decimal("1.0") == 1
assert str(Decimal("1") / 4) == "0.25" and float(Decimal("-0.5")) == -0.5

# %% text modules
import json, re, string, textwrap

assert json.loads('{"b": [1, 2.0, null], "a": true}') == {"b": [1, 2.0, None], "a": True}
assert json.dumps({"b": (1, None), "a": "é"}, sort_keys=True) == '{"a": "\\u00e9", "b": [1, null]}'
assert re.sub(r"(?<!^)(?=[A-Z])", "_", "orderIdX").lower() == "order_id_x" and re.sub(r"\W+", "_", "a (b)") == "a_b_"
assert re.sub(r"([a-z])([A-Z])", r"\1_\g<2>", "aB") == "a_B" and re.sub("x*", "-", "axb") == "-a--b-"
assert re.match("b", "ab") is None and re.search(r"(?P<n>\d+)", "a12")["n"] == "12" and re.fullmatch("A|AB", "ab", re.I)
assert re.findall(r"(\w)=(\d)", "a=1 b=2") == [("a", "1"), ("b", "2")] and re.compile(r"\s*,").split("a ,b") == ["a", "b"]
assert textwrap.dedent("\n    a\n      b\n  ") == "\na\n  b\n" and string.Template("$a ${b}c").substitute(a=1, b=2) == "1 2c"

# %% the system
import argparse, os
from pathlib import Path

parser = argparse.ArgumentParser()
parser.add_argument("--key-columns", nargs="+", default=["id"])
parser.add_argument("-n", "--most", type=int, default="3")
parser.add_argument("--dry", action="store_true")
assert vars(parser.parse_args([])) == {"key_columns": ["id"], "most": 3, "dry": False}
assert vars(parser.parse_args(["--key-columns", "a", "b", "--dry", "-n", "1"])) == {"key_columns": ["a", "b"], "most": 1, "dry": True}
os.environ["DEDUP_SET"] = "a"
assert (os.getenv("DEDUP_SET"), os.environ.get("DEDUP_UNSET", "b"), "DEDUP_UNSET" in os.environ) == ("a", "b", False)
assert os.path.join("a/", "b", "c.csv") == "a/b/c.csv" and os.path.splitext("a.b/c.tar.gz") == ("a.b/c.tar", ".gz")
assert str(Path("./a") / "b.csv") == "a/b.csv" and Path("a/b.csv").stem == "b"
