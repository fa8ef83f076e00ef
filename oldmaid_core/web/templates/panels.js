// What is shown in place of the felt: the welcome, and the end of a round or of the match.

// With nothing to show, it brings the felt back.
function showPanel(...parts) {
  $("panel").replaceChildren(...parts);
  $("panel").hidden = !parts.length;
  $("felt").hidden = parts.length > 0;
  if (!parts.length && document.activeElement === document.body) $("stage").focus({ preventScroll: true });
}

// It stays until its button is pressed, or until the feed calls `now.leavePanel`.
function waitAt(emoji, words, ...parts) {
  if (now.skips) return;
  now.hurries = false;
  return new Promise((leave) => {
    const onward = button(emoji, words, (now.leavePanel = leave));
    showPanel(...parts, onward);
    scrollTo(0, 0);
    if (!$("rules").open) onward.focus({ preventScroll: true });
  });
}

const paragraphs = (lines) => lines.filter(Boolean).map((line) => element("p", "", line));
const showCards = (cards) => element("div", "shown", ...cards);

function welcome() {
  const who = game.people > 1 ? `You are ${game.names[game.you]}` : "This is you";
  const maids = game.maids.slice(-4).map((face) => drawCard(face));
  return waitAt(
    "▶",
    "Play",
    showCards(maids.length ? maids : [drawCard(), drawCard(), drawCard()]),
    element("h2", "", "Old Maid"),
    ...paragraphs([game.aim, game.maidSentence, game.goal]),
    element("p", "you-are", who, avatar(game.you)),
  );
}

function scoreTable({ totals, lives, places }, inRound) {
  const row = (tag, ...cells) => element("tr", "", ...cells.map((cell) => element(tag, "", ...[cell].flat())));
  const order = places ?? (game.lives ? lives.map((left) => -left) : totals);
  const seats = [...game.names.keys()].sort((a, b) => order[a] - order[b]);
  const rows = seats.map((seat) => {
    const points = now.table.seats[seat].absent ? "" : inRound[seat];
    const prize = places?.[seat] === places?.[seats[0]] && places ? " 🏆" : "";
    const cells = game.lives ? [lives[seat] ? hearts(lives[seat]) : "gone"] : [points, totals[seat]];
    const made = row("td", [avatar(seat), element("bdi", "", nameOf(seat)), prize], ...cells);
    made.classList.toggle("own", seat === game.you);
    return made;
  });
  const headers = game.lives ? ["Lives"] : ["This round", "Total"];
  return element("table", "", element("caption", "", game.goal), row("th", "Player", ...headers), ...rows);
}

function showScores(scores) {
  const { cards: [maid], details: [loser, inRound], lines: [left, ...removed] } = now.ending;
  const card = cardFor(maid);
  const table = scoreTable(scores, inRound);
  announce([...scores.lines, scores.result, ...(scores.habits ?? [])].filter(Boolean));
  if (!scores.places) {
    if (loser === game.you) moment("", "", game.maidIsWanted);
    const mood = loser !== game.you ? [] : [icon(game.maidIsWanted ? "🤩" : "🙈", "mood")];
    const top = showCards([avatar(loser), card, ...mood]);
    return waitAt("▶", "Next round", top, element("h2", "", left), ...paragraphs([...scores.lines, ...removed]), table);
  }
  const winners = [...scores.places.keys()].filter((seat) => scores.places[seat] === Math.min(...scores.places));
  moment("", "", winners.includes(game.you));
  return waitAt(
    "🔁",
    "Play again",
    showCards([icon("🏆", "mood"), ...winners.map(avatar)]),
    element("h2", "", scores.result),
    ...paragraphs([["In the last round:", `${left}.`, ...scores.lines].join(" "), ...removed]),
    table,
    ...paragraphs(scores.habits.length ? scores.habits : ["No habit showed in your choices."]),
  );
}

function showStop({ reason }) {
  announce([reason]);
  const heading = element("h2", "", "The match cannot go on");
  return waitAt("🔁", "Play again", showCards([icon("🛠️", "mood")]), heading, ...paragraphs([reason]));
}
