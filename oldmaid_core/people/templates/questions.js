// Puts each question to the person. Whatever comes next in the feed clears it away.

// Everyone is given this long to call a swap, whatever they hold, so that no wait tells who may.
const MS_TO_CALL = 1200;

function prompt(words, ...buttons) {
  now.hurries = false;
  say([words]);
  $("actions").replaceChildren(...buttons);
  $("felt").classList.add("asks");
}

function clearQuestion() {
  if ($("felt").contains(document.activeElement) && !document.activeElement.id) {
    $("stage").focus({ preventScroll: true });
  }
  $("felt").classList.remove("asks");
  $("actions").replaceChildren();
  for (const card of $("felt").querySelectorAll("button.card")) card.disabled = true;
  for (const target of $("felt").querySelectorAll(".target")) target.remove();
  $("hand").onpointerdown = $("hand").onpointermove = $("hand").onpointerup = now.letMix = null;
}

// Buttons of which one is chosen. The arrow keys go from one to the next.
function chooseAmong(buttons, label, choose) {
  for (const [at, each] of buttons.entries()) {
    each.setAttribute("aria-label", label(at, each.getAttribute("aria-label")));
    each.addEventListener("click", () => choose(at));
    each.addEventListener("keydown", (event) => buttons.at((at + stepOf(event)) % buttons.length).focus());
  }
  focusOn(buttons[0]);
}

const stepOf = ({ key }) => ({ ArrowLeft: -1, ArrowRight: 1 })[key] ?? 0;

// To someone who taps, a ring round the first card would look like a hint.
function focusOn(thing) {
  if ($("rules").open) return;
  if (now.usesKeys) thing.focus({ preventScroll: true });
  thing.parentElement.scrollIntoView({ block: "nearest" });
}

const QUESTIONS = {
  pick({ offerer, raised }, answer) {
    const wasOut = holdsOut(offerer);
    const cards = holdOut(offerer, raised, "button");
    prompt(`Your draw! Take a card from ${nameOf(offerer)}.`);
    const label = (at) => `Card ${at + 1} of ${cards.length}${at === raised ? ", raised" : ""}`;
    chooseAmong(cards, label, answer);
    if (wasOut) return;
    arrive(cards, placeOf(offerer), 300);
    for (const card of cards) animate(card, { pointerEvents: ["none", "none"] }, 300);
  },

  choose_target({ targets }, answer) {
    const held = (seat) => plural(now.table.seats[seat].hand.length, "card");
    const away = (seat) => (seat - game.you + game.names.length) % game.names.length;
    const seats = [...targets].sort((a, b) => away(a) - away(b));
    const buttons = seats.map((seat) =>
      element("button", "target", avatar(seat), element("bdi", "", nameOf(seat)), element("small", "", held(seat))),
    );
    inMiddle(buttons);
    prompt("Your draw! Whose cards do you want?");
    chooseAmong(buttons, (at) => `${nameOf(seats[at])}, ${held(seats[at])}`, (at) => answer(seats[at]));
  },

  raise_card({ drawer }, answer) {
    prompt(`${nameOf(drawer)} draws from you. Push one of your cards up?`, button("✖️", "No card", () => answer(null)));
    const cards = drawHand("button");
    chooseAmong(cards, (_, card) => `Raise the ${card}`, (at) => {
      cards[at].classList.add("raised");
      answer(at);
    });
  },

  arrange({ drawer, cards: faces }, answer) {
    if (!kept.orders) return answer(null);
    const seat = now.table.seats[game.you];
    const hand = (seat.hand = faces.map((face) => JSON.stringify(face)));
    const cards = drawHand("button");
    const done = button("✅", "Hold them out", () => {
      const order = [...$("hand").children].map((card) => cards.indexOf(card));
      seat.hand = order.map((at) => hand[at]);
      answer(order);
    });
    const how = now.usesKeys ? "Order your cards with the arrow keys." : "Drag your cards into order.";
    prompt(`${nameOf(drawer)} draws from you. ${how}`, done);
    letReorder(cards);
    now.letMix = () => answer(null);
    focusOn(cards[0]);
  },

  async call_swap({ mayCall }, answer) {
    if (game.people === 1) {
      const no = button("✖️", "Not now", () => answer(false));
      prompt("Do you call a swap of hands?", button("🔄", "Swap!", () => answer(true)), no);
      return focusOn(no);
    }
    if (mayCall && $("call").hidden) announce(["You may call a swap, with the button under your hand."]);
    showCall(mayCall, mayCall && now.wantsSwap);
    say(["Does anyone call a swap?"], []);
    if (!document.hidden) await sleep(now.hurries ? MS_TO_CALL / 2 : MS_TO_CALL);
    answer(now.wantsSwap);
  },
};

function showCall(isShown, isWanted = false) {
  now.wantsSwap = isWanted;
  $("call").hidden = !isShown;
  $("call").setAttribute("aria-pressed", isWanted);
}

// A card is dragged, or moved by the arrow keys. One that is only tapped goes to the end.
function letReorder(cards) {
  const hand = $("hand");
  const placeIn = (card) => [...hand.children].indexOf(card);
  const put = (card, at) => {
    const others = [...hand.children].filter((each) => each !== card);
    others.splice(Math.max(at, 0), 0, card);
    fanOut(hand, others);
    card.focus({ preventScroll: true });
    announce([`Place ${placeIn(card) + 1} of ${cards.length}`]);
  };
  for (const card of cards) {
    card.addEventListener("keydown", (event) => stepOf(event) && put(card, placeIn(card) + stepOf(event)));
    card.addEventListener("click", ({ detail }) => detail || put(card, cards.length));
  }
  let held = null;
  hand.onpointerdown = (event) => {
    const card = event.target.closest(".card");
    if (!card) return;
    held = { card, from: event, places: [...hand.children].map((each) => each.getBoundingClientRect()) };
    hand.setPointerCapture(event.pointerId);
    card.classList.add("held-up");
  };
  hand.onpointermove = ({ x, y }) => {
    if (!held || (!held.isDragged && Math.hypot(x - held.from.x, y - held.from.y) < 8)) return;
    held.grip ??= held.from.x - held.places[placeIn(held.card)].x;
    held.isDragged = true;
    const ways = held.places.map((box) => Math.hypot(x - held.grip - box.x, y - box.y - box.height / 2));
    const nearest = ways.indexOf(Math.min(...ways));
    if (nearest !== placeIn(held.card)) put(held.card, nearest);
  };
  hand.onpointerup = hand.onpointercancel = () => {
    if (held && !held.isDragged) put(held.card, cards.length);
    held?.card.classList.remove("held-up");
    held = null;
  };
}

function ask(question, send) {
  const { drawer, offerer } = question;
  now.turn = { drawer, offerer };
  drawSeats();
  QUESTIONS[question.kind](question, (choice) => {
    if (send(choice)) clearQuestion();
  });
}

function showWaiting({ seat, kind, drawer, offerer, raised }) {
  now.turn = { drawer, offerer };
  drawSeats();
  const from = offerer === game.you ? "you" : nameOf(offerer);
  const doing = { pick: `draw from ${from}`, choose_target: "choose whom to draw from" };
  say([`Waiting for ${nameOf(seat)} to ${doing[kind] ?? "hold out their cards"}.`]);
  if (offerer === game.you) $("hand").children[raised]?.classList.add("raised");
  else if (kind === "pick") arrive(holdOut(offerer, raised), placeOf(offerer), 350);
}

// The buttons that are always there. Two tabs on one seat must agree on who orders the fan.
const otherTabs = new BroadcastChannel(location.pathname);

function keep(changes) {
  history.replaceState(Object.assign(kept, changes), "");
  const [emoji, pace] = PACES[kept.pace];
  $("pace").replaceChildren(icon(emoji), ` ${pace}`);
  $("pace").setAttribute("aria-label", `Pace: ${pace}`);
  $("order").replaceChildren(icon(kept.orders ? "✋" : "🔀"), kept.orders ? " I order them" : " Mixed for me");
  $("order").classList.toggle("on", kept.orders);
  if (!kept.orders) now.letMix?.();
}

otherTabs.onmessage = ({ data }) => (data ? keep(data) : kept.orders && otherTabs.postMessage({ orders: true }));
otherTabs.postMessage(null);
keep({});
$("order").addEventListener("click", () => {
  keep({ orders: !kept.orders });
  otherTabs.postMessage({ orders: kept.orders });
});
$("pace").addEventListener("click", () => keep({ pace: (kept.pace + 1) % PACES.length }));
$("hurry").addEventListener("click", () => (now.hurries = true));
$("call").addEventListener("click", () => showCall(true, !now.wantsSwap));
$("open-rules").addEventListener("click", () => $("rules").showModal());
addEventListener("keydown", () => (now.usesKeys = true));
addEventListener("pointerdown", () => (now.usesKeys = false));
addEventListener("resize", () => [$("middle"), $("hand")].forEach((fan) => fanOut(fan)));
