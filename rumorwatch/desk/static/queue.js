// The queue. Rows change in place, and move only when the reviewer asks.

import { DECISIONS, label, listen, say, undo } from "./labelling.js";
import { ask, draw, keepCurrent } from "./server.js";
import { pane, showThread } from "./thread.js";

const list = document.querySelector("#queue");
const filters = document.querySelector(".filters");
const refresh = document.querySelector("#refresh");
const rows = (within = list) => [...within.querySelectorAll(".row:not(.gone)")];
const rowOf = (id) => rows().find((row) => row.dataset.id === id);
const isOpen = (row) => !row.matches(".done, .skipped, .gone");
const quietly = (promise) => promise.catch(() => {}); // the next poll reports the trouble
const skipped = new Set();
let selected;
let updates = 0;

function select(row) {
  selected?.removeAttribute("aria-current");
  selected = row;
  if (row) {
    row.setAttribute("aria-current", "true");
    row.closest("details")?.setAttribute("open", "");
    if (!document.activeElement.matches("input, select")) row.focus({ preventScroll: true });
    row.scrollIntoView({ block: "nearest" });
  }
  quietly(showSelected());
}

async function showSelected() {
  if (pane.offsetParent) await showThread(selected?.dataset.id);
}

/** The rows after the selected one, or those before it, nearest first. */
function beyond(direction) {
  const all = [...list.querySelectorAll(".row")];
  if (direction < 0) all.reverse();
  return all.slice(all.indexOf(selected) + 1).filter((row) => !row.matches(".gone"));
}

const step = (direction) => select(beyond(direction)[0] ?? selected);
const advance = () => select(beyond(1).find(isOpen) ?? selected);

async function decide(chosen, decision) {
  if (!chosen.length) return say("No post is selected.");
  const fresh = chosen.filter((row) => !row.matches(".done"));
  for (const row of chosen) row.classList.add("done");
  advance();
  if (await label(chosen.map((row) => row.dataset.id), decision)) return;
  for (const row of fresh) row.classList.remove("done");
  select(chosen[0]);
}

/** A skipped or labelled post is left out, so a reviewer can set aside one that does not belong. */
function decideGroup(button, decision) {
  const group = (button ?? selected)?.closest(".group");
  if (!group) return say("No post is selected.");
  const open = rows(group).filter(isOpen);
  if (!open.length) return say("Every post in this group is labelled or skipped.");
  selected?.removeAttribute("aria-current");
  selected = open[0];
  decide(open, decision);
}

function skip() {
  if (!selected) return;
  skipped.add(selected.dataset.id);
  selected.classList.add("skipped");
  advance();
}

async function takeBack() {
  const undone = ((await undo()) ?? []).map(rowOf).filter(Boolean);
  for (const row of undone) row.classList.remove("done");
  if (undone.length) select(undone[0]);
}

async function redraw() {
  const page = new DOMParser().parseFromString(await ask(location.href), "text/html");
  list.replaceChildren(...page.querySelector("#queue").children);
  list.scrollTop = 0;
  for (const row of rows()) row.classList.toggle("skipped", skipped.has(row.dataset.id));
  announce(0);
  select(rows().find(isOpen) ?? rows()[0]);
}

function announce(arrivals) {
  refresh.firstChild.textContent = arrivals ? `Show ${arrivals} new` : "Refresh";
  refresh.classList.toggle("primary", arrivals > 0);
}

async function update() {
  const mine = ++updates;
  const shown = rows();
  const quoted = [...document.querySelectorAll("[data-about]")];
  const ids = [...shown.map((it) => it.dataset.id), ...quoted.map((it) => it.dataset.about)];
  const answer = await ask(`/changes${location.search}`, { ids });
  if (mine !== updates || shown.some((row) => !row.isConnected)) return;
  const current = new Map(answer.rows);
  for (const row of shown) revise(row, current.get(row.dataset.id));
  for (const quote of quoted) if (!current.has(quote.dataset.about)) quote.remove();
  if (answer.arrivals && !shown.length) return redraw();
  announce(answer.arrivals);
  await showSelected();
}

/** A deleted post leaves a gap of its own size, so the rows below it stay where they are. */
function revise(row, html) {
  if (!html) {
    row.classList.add("gone");
    row.removeAttribute("href");
    return draw(row, "Deleted");
  }
  const score = () => row.querySelector(".score b").textContent;
  const before = score();
  draw(row, html);
  if (score() !== before) row.querySelector(".score").classList.add("moved");
}

list.addEventListener("click", (event) => {
  const row = event.target.closest(".row");
  // A tap on the selected row, Enter, or a click that asks for a new tab follows the link.
  const follows = row === selected && (!pane.offsetParent || !event.detail);
  if (!row || follows || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  select(row);
});
list.addEventListener("click", (event) => {
  // Labelled posts have left this view, so the posts that came next are on this page now.
  const shrinks = !["all", "labelled"].includes(new URL(location).searchParams.get("status"));
  if (event.target.rel !== "next" || !shrinks || !list.querySelector(".row .tag[class*=rumor]")) return;
  event.preventDefault();
  quietly(redraw());
});
list.addEventListener("keyup", ({ key, target }) => {
  if (key === "Tab" && target.matches(".row")) select(target);
});
filters.addEventListener("change", ({ target }) => target.matches("select") && filters.submit());
document.addEventListener("labelled", () => quietly(update()));

const actions = {
  j: () => step(1),
  k: () => step(-1),
  s: skip,
  u: takeBack,
  ".": () => quietly(redraw()),
  "/": () => filters.q.select(),
};
for (const [key, decision] of Object.entries(DECISIONS)) {
  actions[key] = () => decide(rows().filter((row) => row === selected), decision);
  actions[key.toUpperCase()] = (button) => decideGroup(button, decision);
}
listen({ ...actions, ArrowDown: actions.j, ArrowUp: actions.k });
select(rows()[0]);
keepCurrent(update);
