// The conversation in the pane.

import { ask, draw } from "./server.js";

export const pane = document.querySelector("#thread");
let reasons = ""; // kept, so that they do not blink when the rest is redrawn

export async function showThread(id = "") {
  if (pane.dataset.id !== id) {
    pane.dataset.id = id;
    pane.scrollTop = 0;
    draw(pane, (reasons = "")); // or a key could label one post while another is on show
  }
  if (!id) return;
  const query = new URLSearchParams({ id });
  try {
    const thread = await ask(`/conversation?${query}`);
    if (pane.dataset.id !== id) return;
    draw(pane, thread);
    drawReasons(reasons);
    const latest = await ask(`/conversation/reasons?${query}`);
    if (pane.dataset.id === id) drawReasons((reasons = latest));
  } catch (error) {
    if (error.status !== 404) throw error;
    if (pane.dataset.id === id) draw(pane, '<p class="empty">This post has been deleted.</p>');
  }
}

function drawReasons(html) {
  const place = pane.querySelector("#reasons");
  if (place) draw(place, html);
}
