// The editor for comments on lines. One that is put aside unsaved is kept as a draft.
const draft = editor.querySelector("form").elements;
const listings = () => Array.from(document.querySelectorAll("[data-file]"));
const fileOf = (listing) => JSON.parse(listing.dataset.file);
const reuseButtons = () => Array.from(editor.querySelectorAll("[data-reusable]"));
// By the field of the comment that is edited. A new one has none.
const drafts = new Map();
let editing;

function openEditor(comment) {
  const field = comment.field ?? "";
  const kept = drafts.get(field);
  editing = kept && field ? kept : { text: "", points: "", line: "", ...kept, ...comment, field };
  editing.opened ??= editing.text + editing.points;
  const inView = listings().find((listing) => listing.getBoundingClientRect().bottom > 100) ?? listings().at(-1);
  draft.file.replaceChildren(...listings().map((listing) => new Option(fileOf(listing), fileOf(listing))));
  draft.file.value = editing.file ?? (inView && fileOf(inView));
  draft.file.selectedIndex = Math.max(0, draft.file.selectedIndex);
  for (const name of ["text", "points", "line"]) draft[name].value = editing[name];
  draft.keep.checked = Boolean(editing.keep);
  document.getElementById("editor-title").textContent = editing.title ?? "Comment on a line";
  document.getElementById("editor-files").hidden = draft.file.length < 2;
  document.getElementById("editor-reuse").hidden = Boolean(field);
  for (const id of ["editor-place", "editor-keep"]) document.getElementById(id).hidden = field.startsWith("reusable");
  editor.querySelector(".alert").hidden = true;
  quoteLine();
  editor.showModal();
  (draft.line.value || field.startsWith("reusable") ? draft.text : draft.line).focus();
}

function quoteLine() {
  const code = listings()[draft.file.selectedIndex]?.querySelector(`[data-line="${Number(draft.line.value)}"] > code`);
  editor.querySelector("code").textContent = code?.textContent.trim() ?? "";
}

function typedComment() {
  const [file, line, text, points] = ["file", "line", "text", "points"].map((name) => draft[name].value);
  return { ...editing, file, line, text, points, keep: draft.keep.checked };
}

const editorIsChanged = () => draft.text.value + draft.points.value !== editing.opened;

function closeEditor({ keepDraft }) {
  drafts.delete(editing.field);
  if (keepDraft && editorIsChanged()) {
    drafts.set(editing.field, typedComment());
    say("Your unsaved comment is kept. It is there when you open it again.", false);
  }
  dropConflict(draft.text);
  editor.close();
  document.querySelector(".mark input")?.focus({ preventScroll: true });
}

// `reused` takes the place of what is typed, which is then kept as a draft.
function saveComment(reused) {
  const body = { ...typedComment(), ...reused, key: shown.student ?? "", hand_in: shown.handIn };
  inTurn(async () => {
    // A second Enter must not add the comment, and its points, twice.
    if (!editor.open || conflicts.has(draft.text)) return;
    const { error, overtaken } = await post("comment", body);
    if (overtaken) {
      const theirs = () => (closeEditor({ keepDraft: false }), inTurn(refresh));
      const mine = () => ((editing.was = overtaken[body.field]), saveComment());
      ask(draft.text, error, { theirs, mine });
    }
    if (error) return quoteLine();
    closeEditor({ keepDraft: Boolean(reused) });
    await refresh();
  });
}

// Gives whether the key was the editor's own.
function pressInEditor({ target, key, shiftKey }) {
  const buttons = editing.field ? [] : reuseButtons();
  const at = buttons.indexOf(target);
  const atEnd = target === draft.line || (target === draft.text && target.selectionEnd === target.value.length);
  if (key === "Escape") {
    closeEditor({ keepDraft: true });
  } else if (key === "l" && target === draft.line) {
    draft.file.selectedIndex = (draft.file.selectedIndex + 1) % draft.file.length;
    quoteLine();
  } else if (key === "Enter" && target === draft.line) {
    draft.text.focus();
  } else if (key === "Enter" && target === draft.text && !shiftKey) {
    saveComment();
  } else if (key === "ArrowDown" && (atEnd || at >= 0) && buttons[at + 1]) {
    buttons[at + 1].focus();
  } else if (key === "ArrowUp" && at >= 0) {
    (buttons[at - 1] ?? draft.text).focus();
  } else if (at >= 0 && buttons[key - 1]) {
    buttons[key - 1].click();
  } else {
    return false;
  }
  return true;
}

editor.addEventListener("input", quoteLine);
editor.addEventListener("cancel", () => closeEditor({ keepDraft: true }));
