// Labels, undo, and what each decision moved.

import { ask, draw, pause } from "./server.js";

const [said, effect, note] = ["#said", "#effect", "#note"].map((it) => document.querySelector(it));
const UNDO = `undo:${document.querySelector("#reviewer").textContent}`;
const UNDO_DEPTH = 100;

export const DECISIONS = {
  r: { label: "rumor" },
  n: { label: "non-rumor" },
  c: { label: "rumor", veracity: "confirmed" },
  d: { label: "rumor", veracity: "debunked" },
};

let turn = Promise.resolve();
let followed;

/** Decisions go out one at a time, in the order of the keys. Resolves to nothing on a failure. */
function inTurn(work) {
  turn = turn.then(work).catch((error) => {
    say(`Not saved. ${error.message}`, true);
  });
  return turn;
}

export function say(words, failed = false) {
  followed = null;
  said.textContent = words;
  said.classList.toggle("failed", failed);
  draw(effect, "");
}

export function label(ids, decision) {
  const given = { ...decision, note: note.value.trim() || null };
  note.value = "";
  return inTurn(async () => {
    const choices = ids.map((id) => ({ conversation_id: id, ...given }));
    const receipt = await ask("/labels", { choices }).catch((error) => {
      note.value ||= given.note ?? "";
      throw error;
    });
    keep([...undoable(), receipt.undo]);
    const veracity = decision.veracity ? `, ${decision.veracity}` : "";
    return follow(receipt, (posts) => `You labelled ${posts} ${decision.label}${veracity}.`);
  });
}

export function undo() {
  return inTurn(async () => {
    const earlier = undoable();
    const choices = earlier.pop();
    if (!choices) return say("There is nothing to undo.");
    const receipt = await ask("/labels", { choices }).catch((error) => {
      if (error.status === 404) keep(earlier); // a deleted post must not block the steps before it
      throw error;
    });
    keep(earlier);
    return follow(receipt, (posts) => `You undid your label on ${posts}.`);
  });
}

const undoable = () => JSON.parse(sessionStorage.getItem(UNDO) ?? "[]");
const keep = (steps) => sessionStorage.setItem(UNDO, JSON.stringify(steps.slice(-UNDO_DEPTH)));

/** Returns the ids that were labelled, and goes on to show what that moved. */
function follow(receipt, describe) {
  const ids = receipt.undo.map((choice) => choice.conversation_id);
  say(describe(ids.length === 1 ? "1 post" : `${ids.length} posts`));
  watch((followed = { ids, at: receipt.at }));
  return ids;
}

async function watch(sent) {
  for (let wait = 200; sent === followed; wait = Math.min(1.5 * wait, 3000)) {
    const answer = await ask("/labels/effect", sent).catch(() => null);
    if (answer && sent === followed) {
      draw(effect, answer.html);
      document.dispatchEvent(new Event("labelled"));
      if (answer.settled) return;
    }
    await pause(wait);
  }
}

/** Runs `actions[key]` for that key, and for a click on a button that names it. */
export function listen(actions) {
  const all = { m: () => note.focus(), ...actions };
  document.addEventListener("click", ({ target }) => {
    const button = target.closest("[data-key]");
    if (button) all[button.dataset.key](button);
  });
  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    if (event.target.matches("input, select")) {
      if (event.key !== "Escape" && !(event.key === "Enter" && event.target === note)) return;
      event.target.blur();
      return event.preventDefault();
    }
    // Shift itself decides, so that Caps Lock never labels a whole group.
    const letter = event.shiftKey ? event.key.toUpperCase() : event.key.toLowerCase();
    const key = event.key.length === 1 ? letter : event.key;
    if (!Object.hasOwn(all, key)) return;
    event.preventDefault();
    // A held key may scroll, but must not label a run of unread posts.
    if (!event.repeat || /^(j|k|Arrow.*)$/.test(key)) all[key]();
  });
}
