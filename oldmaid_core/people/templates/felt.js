// Draws the table as it stands, and has the means to move things on it. Here a card is its face as
// JSON, so that equal cards are equal.

const $ = (id) => document.getElementById(id);
const AVATARS = [..."🦊🐼🐸🦁🐙🐯🐨🦉🐵🐢🦄🐝🐳🦋🐞🦖"];
const PACES = [["🙂", "Steady", 1], ["🐇", "Fast", 0.45], ["🐢", "Slow", 1.7]];
const MAIDS = new Set(game.maids.map((face) => JSON.stringify(face)));

// What is `kept` outlives a reload. `turn` has the drawer and the offerer, as far as they are known.
const kept = { pace: 0, orders: false, ...history.state };
const now = { table: null, totals: [], lives: [], turn: {}, skips: false, hurries: false };

const nameOf = (seat) => (seat === game.you ? "You" : game.names[seat]);
const cardFor = (card, tag) => drawCard(JSON.parse(card), tag);
const seatAt = (seat) => $(`seat-${seat}`);

function icon(emoji, className = "") {
  const made = element("span", className, emoji);
  made.setAttribute("aria-hidden", true);
  return made;
}

function avatar(seat) {
  const made = icon(AVATARS[seat], "avatar");
  made.style.setProperty("--hue", 25 + seat * 137);
  return made;
}

function button(emoji, words, act, className = "main") {
  const made = element("button", className, icon(emoji), ` ${words}`);
  made.addEventListener("click", act);
  return made;
}

const hearts = (left) => (game.lives > 3 ? `❤️ ${left}` : "❤️".repeat(left) + "🖤".repeat(game.lives - left));

function drawSeat(seat) {
  const { hand, pairs, absent, out } = now.table.seats[seat];
  const [draws, offers] = [seat === now.turn.drawer, seat === now.turn.offerer];
  const gone = absent ? "left" : out ? (game.maidIsWanted ? "out" : "safe") : "";
  const held = element("span", "held", ...backs(Math.min(hand.length, 6)).map(() => drawCard()));
  const score = game.lives ? hearts(now.lives[seat]) : plural(Number(now.totals[seat]), "point");
  const face = element(
    "span",
    "portrait",
    avatar(seat),
    gone ? "" : held,
    gone ? element("span", "state", { left: "👋 gone", out: "out", safe: "⭐ safe" }[gone]) : "",
    draws ? element("span", "state", seat === game.you ? "draw" : "draws") : "",
    hand.length ? element("b", "size", hand.length) : "",
  );
  const facts = element("small", "", ...(absent ? [] : [plural(pairs, "pair"), score]).map((fact) => element("span", "", fact)));
  const made = element("div", `seat ${gone}`, face, element("bdi", "", nameOf(seat)), facts);
  made.id = `seat-${seat}`;
  made.title = nameOf(seat);
  made.classList.toggle("draws", draws);
  made.classList.toggle("offers", offers);
  const standing = game.lives ? `lives left: ${now.lives[seat]}` : `points: ${now.totals[seat]}`;
  const state = absent ? "out of the match" : gone || plural(hand.length, "card");
  made.setAttribute("role", "img");
  made.setAttribute("aria-label", `${nameOf(seat)}, ${state}, ${plural(pairs, "pair")} down, ${standing}`);
  return element("li", "", made);
}

function drawSeats() {
  const players = game.names.length;
  const others = Array.from({ length: players - 1 }, (_, at) => (game.you + at + 1) % players);
  const drawn = others.map(drawSeat);
  drawn.forEach((item, at) => item.style.setProperty("--side", (2 * at + 1) / others.length - 1));
  $("others").replaceChildren(...drawn);
  $("others").className = others.length > 7 ? "crowd" : others.length > 3 ? "many" : "";
  $("you").replaceChildren(drawSeat(game.you));
  $("felt").classList.toggle("your-draw", now.turn.drawer === game.you);
}

function drawHand(tag) {
  const cards = now.table.seats[game.you].hand.map((card) => {
    const drawn = cardFor(card, tag);
    drawn.classList.toggle("maid", MAIDS.has(card));
    return drawn;
  });
  return fanOut($("hand"), cards);
}

function drawTable() {
  drawSeats();
  drawHand();
}

// Lay cards out in even rows. Backs and suited cards overlap, but leave room for a finger.
function fanOut(fan, cards = [...fan.children]) {
  fan.replaceChildren(...cards);
  fan.classList.toggle("large", cards.length > 10);
  fan.style.maxWidth = "";
  const overlaps = fan.querySelector(":scope > :is(.back, .suited)") && !fan.querySelector(":scope > .word");
  fan.classList.toggle("overlaps", Boolean(overlaps));
  if (!overlaps) return cards;
  const width = parseFloat(getComputedStyle(fan.querySelector(".back, .suited")).width);
  const room = fan.parentElement.clientWidth - width - 36;
  const least = fan.querySelector("button") ? 32 : 24;
  const across = Math.ceil(cards.length / Math.ceil(cards.length / (Math.floor(room / least) + 1)));
  const step = Math.min(width * 0.8, room / (across - 1));
  fan.style.setProperty("--overlap", `${width - step}px`);
  fan.style.maxWidth = `${(across - 1) * step + width + 1}px`;
  const bend = across === cards.length ? Math.min(1, 6 / across) : 0;
  cards.forEach((card, at) => card.style.setProperty("--turn", bend * (at - (across - 1) / 2)));
  return cards;
}

// Show words, and whose draw it is. A screen reader is told `spoken`.
function say(lines, spoken = lines) {
  const { drawer, offerer } = now.turn;
  const who = drawer === undefined ? [] : [avatar(drawer)];
  if (Number.isInteger(offerer)) who.push(icon("←", "arrow"), avatar(offerer));
  $("caption").replaceChildren(element("span", "who", ...who), element("span", "", lines.join(" ")));
  announce(spoken);
}

function announce(lines) {
  if (now.skips) return;
  $("log").append(...lines.map((line) => element("p", "", line)));
  while ($("log").children.length > 60) $("log").firstChild.remove();
}

// Time

const isStill = matchMedia("(prefers-reduced-motion: reduce)");
const isInstant = () => now.skips || document.hidden;
const paced = (ms) => ms * (now.hurries ? 0.12 : PACES[kept.pace][2]);
const sleep = (ms) => new Promise((wake) => setTimeout(wake, ms));

async function pause(ms) {
  const start = performance.now();
  while (!isInstant() && performance.now() < start + paced(ms)) await sleep(Math.min(50, paced(ms)));
}

function animate(thing, frames, ms, more = {}) {
  if (isInstant() || isStill.matches) return;
  thing.animate(frames, { duration: paced(ms), easing: "ease-in-out", fill: "backwards", ...more });
}

// The frame in which a thing lies, small, on another.
function lyingOn(thing, other) {
  const [a, b] = [thing.getBoundingClientRect(), other.getBoundingClientRect()];
  const [x, y] = [b.x + b.width / 2 - a.x - a.width / 2, b.y + b.height / 2 - a.y - a.height / 2];
  return { translate: `${x}px ${y}px`, scale: other.matches("#hand, #hand *") ? 0.9 : 0.35 };
}

function arrive(things, from, ms) {
  for (const thing of things) animate(thing, [{ ...lyingOn(thing, from), offset: 0 }], ms);
  return pause(ms);
}

function leave(things, to, ms) {
  for (const thing of things) animate(thing, [lyingOn(thing, to)], ms, { fill: "forwards" });
  return pause(ms);
}

// Play goes on beneath it, since a wait for one person would tell the others what they had drawn.
function moment(emoji, words, isHappy) {
  if (isInstant()) return;
  const banner = words ? element("div", isHappy ? "banner" : "banner bad", icon(emoji), words) : "";
  const confetti = Array.from({ length: isHappy ? 36 : 0 }, () => {
    const piece = element("i", "");
    for (const name of ["--x", "--hue", "--late"]) piece.style.setProperty(name, Math.random());
    return piece;
  });
  const shown = element("div", "", banner, ...confetti);
  $("moment").replaceChildren(shown);
  setTimeout(() => shown.remove(), words && now.hurries ? 700 : 2400);
  if (words) announce([words]);
}
