// A conversation on a page of its own.

import { DECISIONS, label, listen, undo } from "./labelling.js";
import { keepCurrent } from "./server.js";
import { pane, showThread } from "./thread.js";

const id = pane.dataset.id;
const decisions = Object.entries(DECISIONS).map(([key, it]) => [key, () => label([id], it)]);

listen({ ...Object.fromEntries(decisions), u: undo });
keepCurrent(() => showThread(id));
