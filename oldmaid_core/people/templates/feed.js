// Follows this seat's feed, shows each entry in its turn, and sends the answers.

const backlog = [];
let newest = -1;
// Entries up to this one have been seen already, in another tab or before a reload.
let seenUpTo = -1;
let wake = () => {};

// It tries until the server answers. To repeat a request is always safe.
async function request(path, options) {
  for (;;) {
    let trouble = "The table does not answer. If it has been closed, this match is over.";
    try {
      const url = `${location.pathname.replace(/\/$/, "")}/${path}`;
      const response = await fetch(url, { ...options, signal: AbortSignal.timeout?.(10000) });
      const text = await response.text();
      if (response.status === 404) trouble = "The table has been started again, with new links. Ask for yours.";
      else if (response.status < 500) return ($("trouble").hidden = true), text;
    } catch {
      // The server has stopped, or the network has.
    }
    if ($("trouble").textContent !== trouble) $("trouble").textContent = trouble;
    $("trouble").hidden = false;
    await sleep(1500);
  }
}

// Gives a function that sends a choice, once, if nothing has come after the question.
function sender({ number }) {
  let isSent = false;
  return (choice) => {
    if (isSent || number !== newest) return false;
    isSent = true;
    request("answer", { method: "POST", body: JSON.stringify({ question: number, choice }) });
    return true;
  };
}

// After a reload, the page goes back to the round that it was showing, and skips to where that stands.
async function follow() {
  for (;;) {
    const from = newest < 0 ? (kept.roundStart ?? "") : newest + 1;
    const entries = JSON.parse(await request(`feed?from=${from}`));
    if (!entries.length) continue;
    const answered = entries.findLast(({ type }) => type === "answered");
    if (newest < 0 && (from !== "" || answered || entries[0].number > 0)) {
      const end = entries.find(({ method }) => method === "end");
      seenUpTo = (end ?? entries.findLast(({ method }) => method))?.number ?? -1;
    }
    if (answered) {
      seenUpTo = Math.max(seenUpTo, answered.number);
      now.skips = true;
      now.leavePanel?.();
    }
    newest = entries.at(-1).number;
    backlog.push(...entries);
    wake();
  }
}

const SHOW = {
  move: playMove,
  fan: showFan,
  scores: showScores,
  stopped: showStop,
  waiting: (entry) => backlog.length || showWaiting(entry),
  // The question of another match comes after the panel whose button has answered it.
  question: (entry) => backlog.length || (entry.kind === "again" ? sender(entry)(true) : ask(entry, sender(entry))),
  answered: ({ number }) =>
    void setTimeout(() => number === newest && game.people > 1 && say(["Waiting for the others."]), 1500),
};

async function showAll() {
  for (;;) {
    while (!backlog.length) await new Promise((resolve) => (wake = resolve));
    const entry = backlog.shift();
    now.skips = entry.number <= seenUpTo;
    clearQuestion();
    if (entry.number === 0 && entry.type === "move") await welcome();
    await SHOW[entry.type](entry);
  }
}

follow();
showAll();
