"""Right programs that look like faults, each beside the fault that it looks like."""

import pytest

from tests.support.fixtures import diagnostics

pytestmark = pytest.mark.needs("flang-22")


@pytest.fixture(params=["hlfir", "fir"])
def findings(compiled, request):
    def of(body):
        source = f"subroutine work(v, n, t)\nreal :: v(50), t\n{body}\nend\n"
        return diagnostics(compiled(source, request.param))

    return of


def codes(found):
    return [one.rule.code for one in found]


def loop(bounds, statement, clauses=""):
    return f"!$acc parallel loop {clauses}\ndo i = {bounds}\n{statement}\nend do"


def test_a_distance_needs_enough_iterations(findings):
    assert findings(loop("1, n", "v(i) = v(i + 2)")) == []


@pytest.mark.parametrize(
    ("bounds", "distance", "words"),
    [("1, n", 1, "a neighbouring iteration"), ("1, 3", 2, "an iteration at a distance of 2")],
)
def test_a_dependence_gives_its_distance(findings, bounds, distance, words):
    (found,) = findings(loop(bounds, f"v(i) = v(i + {distance})"))
    assert f"that {words} writes" in found.message


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("if (n == 1) then", "end if", []),
        ("if (n < 2) then", "end if", []),
        ("if (n > 1) return", "", []),
        ("if (n > 1) stop", "", []),
        ("if (n > 1) call abort", "", []),
        ("if (n > 0) then", "end if", ["loop-race"]),
        ("if (n == 0) return", "", ["loop-race"]),
        ("if (n < 1) stop", "", ["loop-race"]),
    ],
)
def test_a_guard_may_leave_one_iteration(findings, before, after, expected):
    racing = loop("1, n", "t = v(i)", "copy(t)")
    found = codes(findings(f"{before}\n{racing}\n{after}"))
    assert [code for code in found if code != "needless-transfer"] == expected


def test_a_guard_in_the_loop_may_leave_one_iteration(findings):
    assert findings(loop("n, 1, -1", "if (n <= 1) t = t + v(i)", "copy(t)")) == []


@pytest.mark.parametrize(
    ("end", "expected"),
    [("call exit(2)", []), ("call abort", []), ("if (n < 0) call exit(2)", ["freed-while-mapped"])],
)
def test_a_path_ends_with_the_program(findings, end, expected):
    assert codes(findings(f"real :: w(4)\n!$acc enter data create(w)\n{end}")) == expected


@pytest.mark.parametrize(
    ("choice", "expected"),
    [
        ("!$acc set device_type(host)", []),
        ("!$acc init device_type(multicore)", []),
        ("call acc_set_device_type(n)", []),
        ("!$acc set device_type(nvidia)", ["stale-read"]),
    ],
)
def test_the_host_as_device_shares_its_memory(findings, choice, expected):
    kernel = loop("1, 4", "w(i) = w(i) + 1", "copyin(w)")
    assert codes(findings(f"real :: w(4)\nw = 0\n{choice}\n{kernel}\nt = w(2)")) == expected


@pytest.mark.parametrize(
    ("statement", "expected"),
    [("do k = 1, n\nv(i) = v(i) * k\nend do", []), ("total = total + v(i)", ["loop-race"])],
)
def test_a_routine_has_its_own_scalars(findings, statement, expected):
    body = f"!$acc routine worker\ntotal = 0\n!$acc loop worker\ndo i = 1, 50\n{statement}\nend do"
    assert codes(findings(body)) == expected


@pytest.mark.parametrize(
    ("section", "expected"),
    [
        ("v(k:k + 1)", []),
        ("v(m:m)", []),
        ("v(k * k)", []),
        ("v(2:n)", ["transfer-in-loop"]),
        ("v", ["transfer-in-loop"]),
    ],
)
def test_a_section_that_moves_is_not_copied_twice(findings, section, expected):
    body = f"m = n\ndo k = 1, 6\nm = m + 2\n!$acc update device({section})\nend do"
    assert codes(findings(body)) == expected


@pytest.mark.parametrize(
    ("before", "bound", "expected"),
    [
        ("single = n == 1", "n", []),
        ("single = n < 2 .and. t > 0", "n", []),
        ("single = n / 2 == 0", "n", []),
        ("single = .false.\nif (n == 1) single = .true.", "n", []),
        ("single = t > 0\nif (single) n = 1", "n", []),
        ("single = t > 0", "merge(1, n, single)", []),
        ("single = t > 0", "n", ["loop-race"]),
        ("single = int(t) > 0 .and. v(1) > 0", "n", ["loop-race"]),
        ("single = n == 1", "50", ["loop-race"]),
    ],
)
def test_a_flag_may_leave_one_iteration(findings, before, bound, expected):
    racing = loop(f"1, {bound}", "t = t + v(i)", "copy(t)")
    found = codes(findings(f"logical :: single\n{before}\nif (single) then\n{racing}\nend if"))
    assert found == expected


@pytest.mark.parametrize(
    ("condition", "expected"),
    [("i == 1 .and. v(1) > 0", []), ("mod(i, n) == 0", []), ("v(i) > 0", ["loop-race"])],
)
def test_a_computed_condition_may_pick_one_iteration(findings, condition, expected):
    assert codes(findings(loop("1, n", f"if ({condition}) t = t + v(i)", "copy(t)"))) == expected


@pytest.mark.parametrize(
    ("on_host", "on_device", "expected"),
    [
        ("w = 0", "0", []),
        ("w = t", "t", []),
        ("w = 2 * v + 1", "2 * v(i) + 1", []),
        ("do j = 1, 50\nw(j) = j * t\nend do", "i * t", []),
        ("w = 1", "0", ["stale-read"]),
        ("w = 2 * v + 1", "2 * v(i) - 1", ["stale-read"]),
        ("w(1) = 0", "0", ["stale-read"]),
    ],
)
def test_both_sides_may_write_the_same_values(findings, on_host, on_device, expected):
    kernel = loop("1, 50", f"w(i) = {on_device}", "create(w) copyin(v)")
    found = codes(findings(f"real :: w(50)\n{on_host}\n{kernel}\nt = w(7)"))
    assert [code for code in found if code != "needless-transfer"] == expected


def test_a_transfer_replaces_what_one_side_wrote(findings):
    change, reset = (loop("1, 50", f"w(i) = {value}") for value in ("v(i)", "0"))
    body = f"!$acc data create(w)\n{change}\n!$acc update self(w)\n{reset}\n!$acc end data"
    assert codes(findings(f"real :: w(50)\nw = 0\n{body}\nt = w(7)")) == ["stale-read"]


def test_a_construct_that_may_run_on_either_side_writes_only_one(findings):
    either, reader = loop("1, 50", "w(i) = v(i)", "if(n > 0)"), loop("1, 50", "v(i) = w(i)")
    body = f"real :: w(50)\n!$acc data copyin(w)\n{either}\n{reader}\n!$acc end data"
    assert codes(findings(body)) == ["stale-read"]


@pytest.mark.parametrize(("between", "expected"), [("", []), ("v(3) = 1", ["missing-wait"])])
def test_an_update_that_may_change_nothing_overtakes_no_reader(findings, between, expected):
    reader = loop("1, 50", "w(i) = v(i)", "create(w) async(1)")
    update = f"{between}\n!$acc update device(v) async(2)\n!$acc wait"
    found = codes(findings(f"real :: w(50)\n!$acc enter data copyin(v)\n{reader}\n{update}"))
    assert [code for code in found if code != "needless-transfer"] == expected


def test_an_update_shows_that_a_later_clause_copies_nothing(findings):
    kernel = loop("1, 1", "v(i) = 1", "copyout(v)")
    assert findings(f"!$acc update device(v(2:7)) async(1)\n{kernel}\n!$acc wait") == []
