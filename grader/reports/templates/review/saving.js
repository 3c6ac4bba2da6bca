// Saves entries. What was typed stays in its box until it is saved, or the marker gives it up.
const [status, marker, editor] = ["status", "marker", "editor"].map((id) => document.getElementById(id));
// The student on this page, and the version of their work that the marker has seen.
const shown = { ...document.getElementById("student")?.dataset };
const entries = (within) => Array.from(within.querySelectorAll("[data-was]"));
const isChanged = (input) => input.value !== input.defaultValue;
const liveParts = () => Array.from(document.querySelectorAll("[data-live]"));
const served = new Map(liveParts().map((part) => [part.id, part.outerHTML]));
// The open question about each box whose entry, or student's work, has changed meanwhile.
const conflicts = new Map();

// Saves go one after another, so that each knows what the last one stored.
let queue = Promise.resolve();
const inTurn = (task) => (queue = queue.then(task, task));

marker.value = sessionStorage.marker ?? "";
marker.addEventListener("input", () => (sessionStorage.marker = marker.value));

function say(text, isError) {
  const inEditor = editor.querySelector(".alert");
  status.textContent = inEditor.textContent = text;
  status.className = isError ? "alert" : "muted";
  inEditor.hidden = !isError;
}

async function post(path, body) {
  let answer;
  try {
    const headers = { "X-Marker": encodeURIComponent(marker.value) };
    answer = await (await fetch(path, { method: "POST", headers, body: JSON.stringify(body) })).json();
  } catch {
    answer = { error: "The review has stopped. Start it again, and open the new address." };
  }
  say(answer.error ? `Not saved. ${answer.error}` : "Saved.", Boolean(answer.error));
  if (answer.hand_in) await showNewWork(answer);
  return answer;
}

// Nothing is saved for the student until the marker has said that they know of the new work.
async function showNewWork({ error, hand_in }) {
  await refresh();
  const seen = () => {
    shown.handIn = hand_in;
    for (const input of entries(document)) input.ariaInvalid = null;
    say("What you typed is still here. Save it again if it holds for the new work.", false);
  };
  ask(editor.open ? editor.querySelector("textarea") : entries(document.querySelector("aside"))[0], error, { seen });
}

// Replaces the parts that have changed, except any in which something is being typed.
async function refresh() {
  const response = await fetch(location.href);
  if (response.redirected) return location.assign(response.url);
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  for (const part of liveParts()) {
    const next = fresh.getElementById(part.id);
    if (!next || next.outerHTML === served.get(part.id) || entries(part).some(isChanged)) continue;
    served.set(part.id, next.outerHTML);
    part.replaceWith(next);
  }
}

// Asks below `input`, without taking the focus. No key that moves the marking on can answer it.
function ask(input, message, choices) {
  const box = document.getElementById("conflict").content.firstElementChild.cloneNode(true);
  box.firstElementChild.textContent = message;
  for (const button of box.querySelectorAll("button")) {
    button.hidden = !choices[button.value];
    button.addEventListener("click", () => {
      dropConflict(input);
      input.focus();
      choices[button.value]();
    });
  }
  dropConflict(input);
  conflicts.set(input, box);
  editor.querySelector(".alert").hidden = true;
  (input.closest("p") ?? input.closest("label")).after(box);
}

function dropConflict(input) {
  conflicts.get(input)?.remove();
  conflicts.delete(input);
}

// Saves the boxes in one step, or none of them. Gives whether they were saved.
async function save(inputs) {
  if (inputs.some((input) => conflicts.has(input))) return false;
  const fields = {};
  for (const input of inputs) fields[input.name] = { was: JSON.parse(input.dataset.was), now: input.value };
  const body = { key: inputs[0].form.dataset.key, hand_in: shown.handIn, fields };
  const { error, saved, overtaken = {} } = await post("entries", body);
  for (const input of inputs) {
    input.ariaInvalid = error ? "true" : null;
    if (input.name in overtaken) offerChoice(input, inputs, overtaken[input.name], error);
    if (error) continue;
    input.dataset.was = JSON.stringify(saved[input.name]);
    input.defaultValue = fields[input.name].now;
  }
  return !error;
}

function offerChoice(input, together, theirs, message) {
  const choose = (text) => {
    input.dataset.was = JSON.stringify(theirs);
    input.value = text;
    input.defaultValue = theirs;
    inTurn(async () => (await save(together)) && refresh());
  };
  ask(input, message, {
    theirs: () => choose(theirs),
    mine: () => choose(input.value),
    both: theirs && input.matches("textarea") && (() => choose(`${theirs}\n${input.value}`)),
  });
}

// Each is saved alone, so that one that is refused keeps no other back.
async function saveChanged(inputs) {
  let allSaved = true;
  for (const input of inputs) allSaved = (!isChanged(input) || (await save([input]))) && allSaved;
  return allSaved;
}

async function giveBack(form) {
  const { reason } = form.elements;
  const ticked = new FormData(form).getAll("ticked");
  const { error } = await post("give-back", { ticked, reason: reason.value, ...JSON.parse(form.dataset.giveBack) });
  reason.ariaInvalid = error ? "true" : null;
  if (error) return reason.focus();
  reason.defaultValue = reason.value;
  if (form.dataset.then) location.assign(form.dataset.then);
  else await refresh();
}
