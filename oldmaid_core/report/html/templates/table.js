// The table that a view sees, after the moves that moves.py wrote. A card is any value that
// stands for it, or null if it is face down. A move is given the cards that the view saw.
"use strict";

const backs = (count) => Array(count).fill(null);
const plain = (cards) => cards.map((card) => ({ card, marks: [] }));

class Table {
  constructor(players, view, pile) {
    this.pile = pile;
    this.seats = Array.from({ length: players }, (_, seat) => ({
      open: view === null || view === seat,
      hand: [],
      pairs: 0,
      deals: false,
      absent: false,
      out: false,
      points: null,
      lives: null,
    }));
  }

  // A seat has `shown` while the step in hand points out some of its cards. During a swap, it has
  // `from`, the other seat whose hand it got, and says whether it `called`.
  play(moves) {
    for (const seat of this.seats) Object.assign(seat, { shown: null, from: null, called: false });
    for (const { method, cards, details } of moves) this[method]([...cards], ...details);
  }

  start(turned, dealer, turnedFor, absent) {
    this.seats[dealer].deals = true;
    for (const [at, seat] of turnedFor.entries()) {
      (this.seats[seat].shown ??= []).push({ card: turned[at], marks: ["turned"] });
    }
    for (const seat of absent) this.seats[seat].absent = true;
  }

  deal(cards, seat, size) {
    this.seats[seat].hand = this.seats[seat].open ? cards : backs(size);
  }

  discard(cards, seat, pairs) {
    this.singleOut(seat, [...cards, ...backs(2 * pairs - cards.length)], "paired");
    this.seats[seat].pairs += pairs;
  }

  take([card = null], seat) {
    this.pile -= 1;
    this.receive(seat, card);
  }

  swap(cards, to, caller) {
    const sizes = this.seats.map(({ hand }) => hand.length);
    for (const [taker, seat] of this.seats.entries()) {
      const giver = to.indexOf(taker);
      seat.hand = seat.open ? cards.splice(0, sizes[giver]) : backs(sizes[giver]);
      seat.from = giver === taker ? null : giver;
      seat.called = taker === caller;
    }
  }

  draw([card = null, ...fan], offerer, drawer, index, raised) {
    const seat = this.seats[offerer];
    if (seat.open) seat.hand = fan;
    seat.shown = plain(seat.hand);
    seat.shown[raised]?.marks.push("raised");
    seat.shown[index].card = card;
    seat.shown[index].marks.push("taken");
    seat.hand.splice(index, 1);
    this.receive(drawer, card);
  }

  out(_, seat) {
    this.seats[seat].out = true;
  }

  end([maid], loser, points) {
    this.singleOut(loser, [maid], "maid");
    for (const [number, seat] of this.seats.entries()) {
      if (!seat.absent) Object.assign(seat, { points: points[number], out: number !== loser });
    }
  }

  // `lives` is by seat, and is empty if the match has none.
  knockOut(_, leaving, lives) {
    for (const seat of leaving) this.seats[seat].absent = true;
    for (const [seat, left] of lives.entries()) this.seats[seat].lives = left;
  }

  // A card that was seen to go into a hidden hand is face down again a step later.
  receive(number, card) {
    const seat = this.seats[number];
    seat.shown = [...plain(seat.hand), { card, marks: ["new"] }];
    seat.hand.push(seat.open ? card : null);
  }

  // Mark some cards and take them from the hand. In a hidden hand they are shown at its end.
  singleOut(number, cards, mark) {
    const seat = this.seats[number];
    seat.shown = plain(seat.hand);
    for (const card of [...cards].reverse()) {
      const wanted = seat.open ? card : null;
      const found = seat.shown.findLast((each) => each.card === wanted && !each.marks.length);
      Object.assign(found, { card, marks: [mark] });
    }
    seat.hand = seat.shown.filter(({ marks }) => !marks.length).map(({ card }) => card);
  }
}
