// Acts out each move on the felt. The table is still as it was before the move.

const placeOf = (seat) => (seat === game.you ? $("hand") : seatAt(seat).firstChild);
const inMiddle = (things) => fanOut($("middle"), things);
const holdsOut = (seat) => $("middle").firstChild?.dataset.of === String(seat);

// A player holds their cards out, face down.
function holdOut(seat, raised, tag) {
  const cards = inMiddle(now.table.seats[seat].hand.map(() => drawCard(null, tag)));
  cards[0].dataset.of = seat;
  cards[raised]?.classList.add("raised");
  return cards;
}

function drawPile(count) {
  const cards = backs(Math.min(count, 4)).map(() => drawCard());
  return element("div", "pile", ...cards, count ? element("b", "size", count) : "");
}

function meetMaid(card, paired) {
  if (paired || !MAIDS.has(card)) return;
  const words = game.maidIsKnown ? "You have the maid!" : "That could be the maid!";
  moment(game.maidIsWanted ? "🤩" : "😱", words, game.maidIsWanted);
}

const ACTS = {
  async start({ cards }, dealer, turnedFor) {
    const turned = cards.map((card, at) => element("div", "turned", cardFor(card), avatar(turnedFor[at])));
    inMiddle(turned).forEach((each, at) => arrive([each], placeOf(turnedFor[at]), 400));
    await pause(cards.length ? 2200 : 1100);
  },

  async deal(_, seat, size) {
    const [pile] = inMiddle([drawPile(size + 1)]);
    pile.querySelector("b").remove();
    const [, ...dealt] = pile.children;
    dealt.forEach((card, at) => leave([card], placeOf(seat), 380 - 90 * at));
    await pause(380);
  },

  async discard({ cards }, seat, pairs) {
    const seen = [...cards, ...backs(Math.max(0, 2 * Math.min(pairs, 3) - cards.length))];
    const drawn = seen.map((card) => cardFor(card));
    const shown = drawn.flatMap((card, at) => (at % 2 ? element("div", "pair", drawn[at - 1], card) : []));
    inMiddle(shown);
    if (seat === game.you) {
      const held = [...$("hand").children];
      const hand = [...now.table.seats[seat].hand];
      for (const card of cards) {
        held[hand.indexOf(card)].style.visibility = "hidden";
        hand[hand.indexOf(card)] = null;
      }
    }
    await arrive(shown, placeOf(seat), 350);
    await pause(cards.length ? Math.min(2200, 850 + 250 * pairs) : 450);
    await leave(shown, seatAt(seat).lastChild, 300);
  },

  async take({ cards: [card = null], paired }, seat) {
    const [pile] = inMiddle([drawPile(now.table.pile - 1)]);
    const top = cardFor(card);
    pile.append(top);
    meetMaid(card, paired);
    await pause(card ? 600 : 150);
    await leave([top], placeOf(seat), 350);
  },

  async swap({ cards }, to) {
    moment("🔄", "Swap!", false);
    await pause(900);
    for (const [giver, taker] of to.entries()) {
      const hand = giver === game.you ? $("hand") : seatAt(giver).querySelector(".held");
      if (hand && giver !== taker) {
        animate(hand, [{ ...lyingOn(hand, placeOf(taker)), scale: hand.id ? 0.3 : 1.6 }], 1100, { fill: "forwards" });
      }
    }
    await pause(1300);
    for (const animation of $("hand").getAnimations()) animation.cancel();
    const held = now.table.seats[game.you].hand;
    for (const card of cards) if (!held.includes(card)) meetMaid(card, false);
  },

  async draw({ cards: [card = null, ...fan], paired }, offerer, drawer, index, raised) {
    let cards = [...$("middle").children];
    if (offerer === game.you) {
      now.table.seats[offerer].hand = fan;
      inMiddle([]);
      cards = drawHand();
      cards[raised]?.classList.add("raised");
    } else if (!holdsOut(offerer)) {
      await arrive((cards = holdOut(offerer)), placeOf(offerer), 350);
    }
    cards[raised]?.classList.add("raised");
    if (drawer !== game.you) await pause(500);
    if (drawer === game.you) {
      const shown = cardFor(card);
      shown.style.cssText = cards[index].style.cssText;
      cards[index].replaceWith((cards[index] = shown));
      animate(shown, [{ transform: "rotateY(90deg)", offset: 0 }], 300);
      meetMaid(card, paired);
    }
    cards[index].classList.add("taken");
    await pause(card ? 900 : 350);
    await leave([cards[index]], placeOf(drawer), 450);
    if (offerer === game.you && MAIDS.has(card) && game.maidIsKnown) {
      moment(game.maidIsWanted ? "😟" : "😅", "The maid is gone!", false);
    }
  },

  async out(_, seat) {
    now.table.seats[seat].out = true;
    drawSeats();
    const star = element("div", "star", avatar(seat), icon(game.maidIsWanted ? "👋" : "⭐"));
    if (seat === game.you && !game.maidIsWanted) moment("⭐", "You are safe!", true);
    await arrive(inMiddle([star]), seatAt(seat), 350);
    await pause(1000);
  },

  async end({ cards: [maid] }, loser) {
    const shown = element("div", "turned", cardFor(maid), avatar(loser));
    if (loser === game.you) moment(game.maidIsWanted ? "🤩" : "🙈", "The maid is yours!", game.maidIsWanted);
    await arrive(inMiddle([shown]), placeOf(loser), 600);
    await pause(1300);
  },
};

async function playMove(entry) {
  const move = { ...entry, cards: entry.cards.map((face) => JSON.stringify(face)) };
  const { method, details } = move;
  if (method === "start") {
    Object.assign(now, { totals: entry.totals, lives: entry.lives });
    keep({ roundStart: entry.number });
    now.table = new Table(game.names.length, game.you, entry.pile);
    now.table.play([move]);
    const match = entry.match > 1 ? `match ${entry.match}, ` : "";
    $("round").textContent = ` · ${match}round ${entry.round}${game.rounds ? `/${game.rounds}` : ""}`;
    $("order").hidden = !game.mayOrder || now.table.seats[game.you].absent;
    showPanel();
    drawHand();
  }
  if (method === "start" || method === "swap" || (method === "out" && details[0] === game.you)) showCall(false);
  if (method === "end") now.ending = move;
  if (method !== "discard") now.turn = method === "draw" ? { offerer: details[0], drawer: details[1] } : {};
  drawSeats();
  say(method === "start" ? entry.lines.slice(-1) : entry.lines, entry.spoken);
  await ACTS[method](move, ...details);
  now.table.play([move]);
  inMiddle(now.table.pile && method !== "start" ? [drawPile(now.table.pile)] : []);
  drawTable();
}

// Your own fan, as you have ordered it or as it has been mixed.
async function showFan({ cards }) {
  const seat = now.table.seats[game.you];
  const before = [...$("hand").children].map((card) => card.getBoundingClientRect().x);
  const old = seat.hand;
  seat.hand = cards.map((face) => JSON.stringify(face));
  for (const [at, card] of drawHand().entries()) {
    const way = before[old.indexOf(seat.hand[at])] - card.getBoundingClientRect().x;
    animate(card, [{ translate: `${way}px 0`, offset: 0 }], 400);
  }
  await pause(400);
}
