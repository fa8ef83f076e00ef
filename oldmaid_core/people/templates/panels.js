// What is shown in place of the felt: the welcome, and the end of a round or of the match.

// With nothing to show, it brings the felt back.
function showPanel(...parts) {
  $("panel").replaceChildren(...parts);
  $("panel").hidden = !parts.length;
  $("felt").hidden = parts.length > 0;
  if (!parts.length && document.activeElement === document.body) $("stage").focus({ preventScroll: true });
}

// It stays until its button is pressed, or until the feed calls `now.leavePanel`. The button comes
// between the two lists of parts, so that it is in sight however long the rest is.
function waitAt(emoji, words, top, rest) {
  if (now.skips) return;
  now.hurries = false;
  $("moment").querySelector(".banner")?.remove();
  return new Promise((leave) => {
    const onward = button(emoji, words, (now.leavePanel = leave));
    showPanel(...top, onward, ...rest);
    scrollTo(0, 0);
    if (!$("rules").open) onward.focus({ preventScroll: true });
  });
}

const paragraphs = (lines) => lines.filter(Boolean).map((line) => element("p", "", line));
const showCards = (cards) => element("div", "shown", ...cards);

function welcome() {
  const who = game.people > 1 ? `You are ${game.names[game.you]}` : "This is you";
  const maids = game.maids.slice(-4).map((face) => drawCard(face));
  const top = [
    showCards(maids.length ? maids : [drawCard(), drawCard(), drawCard()]),
    element("h2", "you-are", who, avatar(game.you)),
  ];
  return waitAt("▶", "Play", top, paragraphs([game.aim, game.maidSentence, game.goal]));
}

function scoreTable({ totals, lives, places }, inRound, winners) {
  const row = (tag, ...cells) => element("tr", "", ...cells.map((cell) => element(tag, "", ...[cell].flat())));
  const rows = [...game.names.keys()].sort((a, b) => places[a] - places[b]).map((seat) => {
    const points = now.table.seats[seat].absent ? "" : inRound[seat];
    const cells = game.lives ? [lives[seat] ? hearts(lives[seat]) : "gone"] : [points, totals[seat]];
    const made = row("td", [avatar(seat), element("bdi", "", nameOf(seat)), winners.includes(seat) ? " 🏆" : ""], ...cells);
    made.classList.toggle("own", seat === game.you);
    return made;
  });
  const headers = game.lives ? ["Lives"] : ["This round", "Total"];
  return element("table", "", element("caption", "", game.goal), row("th", "Player", ...headers), ...rows);
}

// Only the scores that end a match have a `result`, `winners` and `habits`.
function showScores(scores) {
  const { result, winners = [], habits, lines } = scores;
  const { cards: [maid], details: [holder, inRound], lines: [left, ...removed] } = now.ending;
  const ending = showCards([avatar(holder), cardFor(maid), icon(game.maidIsWanted ? "🤩" : "🙈", "mood")]);
  const news = [game.maidIsWanted && "Here it is good to have the maid.", ...lines];
  const table = scoreTable(scores, inRound, winners);
  announce([...lines, result, ...(habits ?? [])].filter(Boolean));
  if (winners.includes(game.you)) moment("", "", true);
  if (!result) {
    return waitAt("▶", "Next round", [ending, element("h2", "", left), ...paragraphs(news)], [table, ...paragraphs(removed)]);
  }
  const top = [showCards([icon("🏆", "mood"), ...winners.map(avatar)]), element("h2", result.length > 70 ? "long" : "", result)];
  const lastRound = element("div", "last-round", ending, ...paragraphs([left, ...news, ...removed]));
  return waitAt("🔁", "Play again", top, [table, ...paragraphs(habits.length ? habits : ["No habit showed in your choices."]), lastRound]);
}

function showStop({ reason }) {
  announce([reason]);
  const top = [showCards([icon("🛠️", "mood")]), element("h2", "", "The match cannot go on"), ...paragraphs([reason])];
  return waitAt("🔁", "Play again", top, []);
}
