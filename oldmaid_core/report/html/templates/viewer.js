// Steps through the rounds that viewer.py wrote. Users' text reaches the page only as text nodes
// and attribute values.
"use strict";

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

class Viewer {
  constructor(root) {
    this.root = root;
    this.data = JSON.parse(this.find("script").textContent);
    this.round = this.find(".round");
    this.view = this.find(".view");
    this.slider = this.find("input");
    for (const button of root.querySelectorAll("button")) {
      button.addEventListener("click", () => this.go(button.dataset.go));
    }
    this.slider.addEventListener("input", () => this.follow(this.slider.valueAsNumber));
    this.round.addEventListener("change", () => this.follow(0));
    this.view.addEventListener("change", () => this.follow(this.step));
    this.find(".lines").addEventListener("scroll", () => this.markOverflow());
    new ResizeObserver(() => this.markOverflow()).observe(this.find(".lines"));
    if (this.data.fault) this.openAtFault();
    else this.show(0);
  }

  openAtFault() {
    const { audiences, pieces, moves, views, fault } = this.data;
    this.round.selectedIndex = this.round.length - 1;
    // If the last step moves nothing, it is what the bot printed on its way to the fault.
    if (this.steps.at(-1).some(([, , move]) => moves[move].length)) this.steps.push([]);
    const add = (list, item) => list.push(item) - 1;
    this.steps.at(-1).push([add(audiences, views), [add(pieces, fault)], add(moves, []), []]);
    this.show(this.steps.length - 1);
  }

  find(selector) {
    return this.root.querySelector(selector);
  }

  get steps() {
    return this.data.rounds[this.round.selectedIndex];
  }

  go(where) {
    const last = this.steps.length - 1;
    const step = { first: 0, back: this.step - 1, next: this.step + 1, last }[where];
    const round = this.round.selectedIndex + Math.sign(step);
    if (step >= 0 && step <= last) {
      this.follow(step);
    } else if (round >= 0 && round < this.round.length) {
      this.round.selectedIndex = round;
      this.follow(step < 0 ? this.steps.length - 1 : 0);
    }
  }

  // Show a step, and bring its move into sight. If it is between two seats and there is room for
  // both, the lower one sticks to the foot of the felt, however far apart they are.
  follow(step) {
    this.show(step);
    const reveal = (thing) => thing?.scrollIntoView({ block: "nearest" });
    const [upper, lower, third] = this.root.querySelectorAll(".moving");
    if (lower && !third && upper.offsetHeight + lower.offsetHeight <= this.find(".felt").offsetHeight) {
      reveal(lower);
      lower.classList.add("pinned");
      upper.style.scrollMarginBottom = `${lower.offsetHeight}px`;
      reveal(upper);
      reveal(lower);
    } else {
      reveal(upper);
      reveal(this.find(".taken, .new, .paired, .maid"));
    }
  }

  // The sightings of one step that belong to a view.
  read(sightings, view) {
    const { audiences, moves } = this.data;
    return sightings
      .filter(([audience]) => audiences[audience].includes(view))
      .map(([, caption, move, cards]) => {
        const [method, ...details] = moves[move];
        return { caption, method, details, cards };
      });
  }

  show(step) {
    const { pieces, views, seats } = this.data;
    const view = views[this.view.selectedIndex];
    const seen = this.steps.slice(0, step + 1).map((sightings) => this.read(sightings, view));
    const pile = this.data.piles[this.round.selectedIndex];
    const table = new Table(seats.length, view, pile);
    for (const each of seen) table.play(each.filter(({ method }) => method));
    const captions = seen[step].map(({ caption }) => caption.map((at) => pieces[at]).join(""));
    const lines = captions.flatMap((caption) => caption.split("\n"));
    this.find(".lines").replaceChildren(...lines.map((line) => element("p", "", line)));
    this.find(".lines").scrollTop = 0;
    this.find(".felt").replaceChildren(...table.seats.map((seat, at) => this.drawSeat(seat, at)));
    this.find(".pile").textContent = table.pile ? `Pile: ${plural(table.pile, "card")}` : "";
    this.step = step;
    this.markOverflow();
    this.setControls();
  }

  setControls() {
    const [step, last] = [this.step, this.steps.length - 1];
    this.find(".count").textContent = `Step ${step + 1} of ${last + 1}`;
    this.slider.max = last;
    this.slider.value = step;
    const spent = {
      first: step === 0,
      back: step === 0 && this.round.selectedIndex === 0,
      next: step === last && this.round.selectedIndex === this.round.length - 1,
      last: step === last,
    };
    // Not `disabled`, which would take the focus away and the arrow keys with it.
    for (const [where, is] of Object.entries(spent)) {
      this.find(`[data-go=${where}]`).setAttribute("aria-disabled", is);
    }
  }

  markOverflow() {
    const { scrollTop, clientHeight, scrollHeight } = this.find(".lines");
    this.find(".more").hidden = scrollTop + clientHeight >= scrollHeight - 2;
  }

  drawSeat({ hand, shown, pairs, deals, absent, out, points }, number) {
    const notes = [deals && "dealer", absent && "out of the match", out && "out", points && `scores ${points}`];
    const facts = [pairs && `${plural(pairs, "pair")} down`, ...notes].filter(Boolean);
    const name = element("strong", "", this.data.seats[number]);
    return element(
      "div",
      shown ? "seat moving" : "seat",
      element("div", "", name, element("small", "", facts.join(" · "))),
      element("div", "hand", ...(shown ?? plain(hand)).map((each) => this.drawCard(each))),
    );
  }

  drawCard({ card, marks }) {
    const [rank, suit] = this.data.cards[card] ?? [];
    const kind = card === null ? "back" : !suit ? "picture" : "♥♦".includes(suit) ? "red" : "";
    const face = [rank, suit].filter(Boolean);
    const drawn = element("div", ["card", kind, ...marks].join(" "));
    drawn.append(...face.map((text) => element("span", "", text)));
    drawn.title = [face.join("") || "face down", ...marks].join(", ");
    drawn.setAttribute("role", "img");
    drawn.dataset.mark = marks.at(-1) ?? "";
    return drawn;
  }

  get pixelsInSight() {
    if (this.root.closest("details:not([open])")) return 0;
    const { top, bottom } = this.root.getBoundingClientRect();
    return Math.min(bottom, innerHeight) - Math.max(top, 0);
  }
}

const viewers = [...document.querySelectorAll(".viewer")].map((root) => new Viewer(root));

document.addEventListener("keydown", (event) => {
  const where = { ArrowLeft: "back", ArrowRight: "next" }[event.key];
  const modified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
  if (!where || modified || event.target.closest(".scroll")) return;
  const inSight = viewers.filter((viewer) => viewer.pixelsInSight > 0);
  const viewer =
    inSight.find(({ root }) => root.contains(event.target)) ??
    inSight.sort((a, b) => b.pixelsInSight - a.pixelsInSight)[0];
  if (!viewer) return;
  event.preventDefault();
  viewer.go(where);
});

// A link to a variant opens it.
function unfold(hash) {
  document.getElementById(hash.slice(1))?.closest("details")?.setAttribute("open", "");
}

document.addEventListener("click", (event) => unfold(event.target.closest("a")?.hash ?? ""));
unfold(location.hash);
