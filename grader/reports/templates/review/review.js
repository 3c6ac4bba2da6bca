// Keys, clicks and moving between pages.
const marks = Array.from(document.querySelectorAll(".mark input"));
const autosaved = Array.from(document.querySelectorAll("[data-autosave]")).flatMap(entries);
// In heights of the window. The mark's box has the focus, and would swallow these keys.
const SCROLLS = { ArrowDown: 0.1, ArrowUp: -0.1, PageDown: 0.85, PageUp: -0.85 };
// Keys that are typed ahead are meant for the next student, and must not mark this one.
let movingOn = false;

// Gives whether the page is being left.
async function leaveFor(address) {
  // After a refusal, the browser asks whether to leave without it.
  const unrefused = autosaved.filter((input) => !input.ariaInvalid);
  const saved = await inTurn(() => saveChanged(unrefused));
  if (conflicts.size) {
    say("There is a question to answer first.", true);
    conflicts.values().next().value.focus();
  } else if (drafts.size) {
    openEditor(drafts.values().next().value);
    say("Save or discard this comment first.", true);
  } else if (saved) {
    location.assign(address);
    return !hasUnsaved();
  }
  return false;
}

async function enterMark(input) {
  const next = marks[marks.indexOf(input) + 1];
  movingOn = !next;
  next?.select();
  // A mark that looks unchanged is sent too: another marker may have changed it.
  const saved = await inTurn(() => !(input.value || isChanged(input)) || save([input]));
  if (saved && next) return inTurn(refresh);
  movingOn = saved && (await leaveFor(document.getElementById("next-unmarked").href));
  if (!saved) (conflicts.get(input) ?? input).focus();
  else if (!movingOn) inTurn(refresh);
}

const hasUnsaved = () => entries(document).some(isChanged) || drafts.size > 0 || (editor.open && editorIsChanged());

document.addEventListener("change", ({ target }) => {
  if (autosaved.includes(target)) inTurn(async () => isChanged(target) && (await save([target])) && refresh());
});

document.addEventListener("submit", async (event) => {
  event.preventDefault();
  const form = event.target;
  if (editor.contains(form)) return saveComment();
  if (form.dataset.giveBack) return inTurn(() => giveBack(form));
  if (!(await inTurn(() => (form.matches("[data-autosave]") ? saveChanged : save)(entries(form))))) return;
  if (form.matches("[data-reload]")) location.reload();
  else inTurn(refresh);
});

document.addEventListener("click", (event) => {
  const target = event.target.closest("button, a, .line-comment, [data-line]");
  // The second half of a double click may land on a button that has just taken the first's place.
  if (event.detail > 1 && target?.matches("button")) return event.preventDefault();
  if (!target) return;
  const { set, undo, reword, reusable, line } = target.dataset;
  if (set) {
    const body = { ...JSON.parse(set), hand_in: shown.handIn };
    inTurn(() => post("entries", body).then(refresh));
  } else if (undo) {
    inTurn(async () => (await post("undo", JSON.parse(undo))).error || location.reload());
  } else if (reword) {
    openEditor(JSON.parse(reword));
  } else if (reusable) {
    saveComment(JSON.parse(reusable));
  } else if (line && getSelection().isCollapsed) {
    openEditor({ file: fileOf(target.closest("[data-file]")), line });
  } else if (target.id === "editor-discard") {
    closeEditor({ keepDraft: false });
  } else if (target.id === "tick-all") {
    for (const box of document.querySelectorAll("#same [name=ticked]")) box.checked = true;
  } else if (target.href && !(target.hash || target.target || event.ctrlKey || event.metaKey || event.shiftKey)) {
    event.preventDefault();
    leaveFor(target.href);
  }
});

document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  const isMark = marks.includes(target);
  const withCommand = event.ctrlKey || event.metaKey;
  if (event.isComposing) return;
  // A key that is held down must not mark students who have not been seen.
  if ((movingOn && !withCommand) || (event.repeat && isMark && (key === "Enter" || key === "f"))) return event.preventDefault();
  if (editor.open) {
    if (!pressInEditor(event)) return;
  } else if (key === "Enter" && isMark) {
    enterMark(target);
  } else if (key === "Enter" && target.form && (target.matches("input") || withCommand)) {
    target.form.requestSubmit();
  } else if (key === "Escape") {
    marks[0]?.select();
  } else if (withCommand || event.altKey || !shown.student || (!isMark && target.matches("input, textarea"))) {
    return;
  } else if (key in SCROLLS && isMark) {
    scrollBy(0, SCROLLS[key] * innerHeight);
  } else if (key === "f" && isMark) {
    target.value = target.closest(".mark").dataset.full;
    enterMark(target);
  } else if (key === "l" && listings().length) {
    openEditor({});
  } else if (key === "c") {
    document.querySelector("[name=comment]").focus();
  } else if (key === "n" || key === "p") {
    leaveFor(document.querySelector(`[data-shortcut=${key}]`).href);
  } else {
    return;
  }
  event.preventDefault();
});

addEventListener("beforeunload", (event) => hasUnsaved() && event.preventDefault());
// Back must not show marks as they were.
addEventListener("pageshow", (event) => event.persisted && location.reload());

const firstMark = marks.find((input) => !input.value) ?? marks[0];
firstMark?.focus({ preventScroll: true });
firstMark?.select();
