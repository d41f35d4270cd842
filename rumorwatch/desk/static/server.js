// Talking to the desk's server.

const POLL_MS = 1500;

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

class Refusal extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/** Gets a fragment as text or, given a body, posts JSON and returns the JSON reply. */
export async function ask(url, body) {
  const headers = { "X-Fragment": "1", "Content-Type": "application/json" };
  const options = body ? { method: "POST", body: JSON.stringify(body) } : {};
  const response = await fetch(url, { headers, ...options }).catch(() => {
    throw new Refusal("The desk cannot be reached.");
  });
  if (!response.ok) throw new Refusal((await response.text()).slice(0, 300), response.status);
  return body ? response.json() : response.text();
}

/** Repeats `update` while the page is in sight. A slow one is repeated less often. */
export async function keepCurrent(update) {
  const trouble = document.querySelector("#trouble");
  for (let wait = 0; ; ) {
    await pause(wait);
    wait = POLL_MS;
    if (document.hidden) continue;
    const began = performance.now();
    try {
      await update();
      trouble.textContent = "";
    } catch (error) {
      const words = `${error.message} What you see may be out of date. Trying again…`;
      if (trouble.textContent !== words) trouble.textContent = words;
    }
    wait += Math.min(4 * (performance.now() - began), 15_000);
  }
}

const drawn = new WeakMap();

/** Leaves the element alone if nothing has changed, so a selection in it survives. */
export function draw(element, html) {
  if (drawn.get(element) !== html) element.innerHTML = html;
  drawn.set(element, html);
}
