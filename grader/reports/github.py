"""A grade for GitHub Actions: the step's log with annotations, and the job summary."""

import re
import secrets

from grader.grading.results import Result
from grader.reports.feedback import feedback, headline
from grader.reports.terminal import render_result
from grader.reports.text import one_line, points

# GitHub drops a summary of over 1 MiB, and shows ten errors a step.
_SUMMARY_BYTES = 900_000
_MOST_ANNOTATIONS = 10
_STATUS = {"passed": "ok", "failed": "**lost**", "unseen": "**not seen**", "pending": "manual"}


def render_log(result: Result) -> str:
    # The runner obeys commands in the log, which quotes the program. A guess cannot match this.
    token = secrets.token_hex(16)
    log = f"::stop-commands::{token}\n{render_result(result, colour=False)}::{token}::\n"
    lost = [rule for rule in result.rules if rule.status != "passed"]
    for rule in ([rule for rule in lost if rule.faults] or lost[:1])[:_MOST_ANNOTATIONS]:
        title = _data(rule.title).replace(":", "%3A").replace(",", "%2C")
        log += f"::error title={title}::{_data(headline(rule, result))}\n"
    return log


def render_summary(result: Result) -> str:
    total = f"{points(result.score)}/{points(result.max_score)}"
    lines = [f"## {_inline(result.title)}: {total}", "", "| Rule | Points | Result |", "|-|-:|-|"]
    for rule in (*result.rules, *result.manual):
        earned = "-" if rule.status == "pending" else points(rule.earned)
        share = f"{earned}/{points(rule.points)}"
        lines.append(f"| {_inline(rule.title)} | {share} | {_STATUS[rule.status]} |")
    sections = ["\n".join(lines)]
    if result.notes:
        sections.append(_block("\n".join(f"Note: {one_line(note)}" for note in result.notes)))
    for rule in result.rules:
        if rule.faults:
            sections.append(f"### {_inline(rule.title)}\n\n{_block(feedback(rule, result))}")
    summary = ""
    for section in sections:
        if len((summary + section).encode()) > _SUMMARY_BYTES:
            return f"{summary}The rest is in the step's log.\n"
        summary += f"{section}\n\n"
    return summary


def _data(text: str) -> str:
    return one_line(text).replace("%", "%25")


def _inline(text: str) -> str:
    return re.sub(r"[\\`*_~$&<>\[\]|#!]", r"\\\g<0>", one_line(text))


def _block(text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}text\n{text}\n{fence}"
