// The conversation in the pane.

import { ask, draw } from "./server.js";

export const pane = document.querySelector("#thread");

export async function showThread(id) {
  if (pane.dataset.id !== id) {
    pane.dataset.id = id ?? "";
    pane.scrollTop = 0;
    draw(pane, ""); // or a key could label one post while another is on show
  }
  if (!id) return;
  const html = await ask(`/conversation?${new URLSearchParams({ id })}`).catch((error) => {
    if (error.status === 404) return '<p class="empty">This post has been deleted.</p>';
    throw error;
  });
  if (pane.dataset.id === id) draw(pane, html);
}
