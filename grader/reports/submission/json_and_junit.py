"""A grade for other programs to read: JSON and JUnit XML."""

import msgspec

from grader.reports.escaping import one_line
from grader.reports.submission.feedback import feedback, headline
from grader.results import Result
from grader.text import points


def render_json(result: Result) -> str:
    import json

    # The standard library escapes every control character, so the text is safe in a terminal.
    return json.dumps(msgspec.to_builtins(result), indent=2) + "\n"


def render_junit(result: Result) -> str:
    """One test case for each rule; a manual rule is skipped."""
    from xml.etree import ElementTree

    rules = (*result.rules, *result.manual)
    counts = {
        "tests": str(len(rules)),
        "failures": str(sum(rule.status in ("failed", "unseen") for rule in rules)),
        "errors": "0",
    }
    root = ElementTree.Element("testsuites", counts)
    suite = ElementTree.SubElement(
        root, "testsuite", counts, name=result.assignment, skipped=str(len(result.manual))
    )
    properties = ElementTree.SubElement(suite, "properties")
    for name in ("score", "max_score", "seed", "runs"):
        number = getattr(result, name)
        value = points(number) if isinstance(number, float) else str(number)
        ElementTree.SubElement(properties, "property", name=name, value=value)
    for rule in rules:
        case = ElementTree.SubElement(suite, "testcase", classname=result.assignment, name=rule.id)
        if rule.status == "pending":
            ElementTree.SubElement(case, "skipped", message="Marked by the instructor.")
        elif rule.status != "passed":
            message = headline(rule, result)
            failure = ElementTree.SubElement(case, "failure", message=message)
            failure.text = feedback(rule, result)
        elif rule.excused_by:
            ElementTree.SubElement(case, "system-out").text = one_line(result.excuse(rule))
    if result.notes:
        ElementTree.SubElement(suite, "system-out").text = "\n".join(map(one_line, result.notes))
    ElementTree.indent(root)
    document: bytes = ElementTree.tostring(root, encoding="us-ascii", xml_declaration=True)
    return document.decode() + "\n"
