// Loads the page again once the server can answer.

import { ask, pause } from "./server.js";

do await pause(1500);
while (await ask(location.href).then(() => false, ({ status }) => !status || status === 503));
location.reload();
