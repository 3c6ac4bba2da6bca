"use strict";
const STEP_MS = 700;
const byId = (id) => document.getElementById(id);
const replays = JSON.parse(byId("replays").textContent);
let shown = 0;
let timer = null;

for (const box of document.querySelectorAll(".legend input")) {
  const toggle = () => byId(`line-${box.value}`).toggleAttribute("hidden", !box.checked);
  box.addEventListener("change", toggle);
  toggle();
}

function element(tag, text, className) {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

function currentGame() {
  return replays[byId("entry").selectedIndex][byId("word").selectedIndex];
}

function caption(game, misses) {
  const count = `${misses} ${misses === 1 ? "miss" : "misses"}`;
  if (shown === game.turns.length) {
    if (game.won) return `Solved, with ${count}.`;
    if (game.forfeit) return `Forfeited: it ${game.forfeit}.`;
    return shown ? `Lost, after ${count}.` : "Forfeited without play.";
  }
  if (shown === 0) return `${game.word.length} letters, and no guess yet.`;
  const [guess, verdict] = game.turns[shown - 1];
  return `Guess ${shown}: “${guess}” is a ${verdict}. ${count} so far.`;
}

function draw() {
  const game = currentGame();
  const turns = game.turns.slice(0, shown);
  const misses = turns.filter(([, verdict]) => verdict === "miss").length;
  const over = shown === game.turns.length;
  const before = game.boards[Math.max(shown - 1, 0)];
  byId("board").replaceChildren(...[...game.boards[shown]].map((letter, at) => {
    if (letter !== "_") return element("span", letter, before[at] === "_" ? "new" : "");
    return element("span", over ? game.word[at] : "", over ? "missed" : "");
  }));
  byId("guesses").replaceChildren(...turns.map(([guess, verdict]) => element("li", guess, verdict)));
  document.querySelectorAll("#gallows > :not(.frame)").forEach((part, at) => {
    part.classList.toggle("drawn", at < misses);
  });
  byId("caption").textContent = caption(game, misses);
  byId("back").disabled = shown === 0;
  byId("next").disabled = over;
  if (over) pause();
}

function pause() {
  clearInterval(timer);
  timer = null;
  byId("play").textContent = "Play";
}

function go(turn) {
  pause();
  shown = turn;
  draw();
}

function play() {
  if (timer) return pause();
  if (shown === currentGame().turns.length) shown = 0;
  timer = setInterval(() => { shown += 1; draw(); }, STEP_MS);
  byId("play").textContent = "Pause";
  draw();
}

// The same word stays chosen, so that two entries can be compared on it.
function listWords() {
  const chosen = Math.max(byId("word").selectedIndex, 0);
  byId("word").replaceChildren(...replays[byId("entry").selectedIndex].map(
    (game) => new Option(`${game.word} (${game.won ? "solved" : "lost"})`),
  ));
  byId("word").selectedIndex = chosen;
  go(0);
}

byId("entry").addEventListener("change", listWords);
byId("word").addEventListener("change", () => go(0));
byId("back").addEventListener("click", () => go(shown - 1));
byId("next").addEventListener("click", () => go(shown + 1));
byId("play").addEventListener("click", play);
listWords();
