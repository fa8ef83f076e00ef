// Steps through the rounds that viewer.py wrote. Users' text reaches the page only as text nodes
// and attribute values.
"use strict";

const MOST_IN_A_PILE = 40;

// It shows one `step` of one `round` in one `view`. The controls are always set from those.
class Viewer {
  constructor(root) {
    this.root = root;
    this.data = JSON.parse(this.find("script").textContent);
    this.round = 0;
    this.view = 0;
    const on = (selector, type, act) => this.find(selector).addEventListener(type, ({ target }) => act(target));
    for (const button of root.querySelectorAll("[data-go]")) {
      button.addEventListener("click", () => this.go(button.dataset.go));
    }
    on("input", "input", (slider) => this.follow(slider.valueAsNumber));
    on(".round", "change", (menu) => {
      this.round = menu.selectedIndex;
      this.follow(0);
    });
    on(".view", "change", (menu) => {
      this.view = menu.selectedIndex;
      this.follow(this.step);
    });
    on(".show-rules", "click", () => this.find(".rules").showModal());
    on(".lines", "scroll", () => this.markOverflow());
    new ResizeObserver(() => this.markOverflow()).observe(this.find(".lines"));
    // A browser that comes back to a page may put its own values in the controls.
    addEventListener("pageshow", () => this.setControls());
    if (this.data.fault) this.openAtFault();
    else this.show(0);
  }

  openAtFault() {
    const { audiences, pieces, moves, views, fault, rounds } = this.data;
    this.round = rounds.length - 1;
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
    return this.data.rounds[this.round];
  }

  get isAtEnd() {
    return this.step === this.steps.length - 1 && this.round === this.data.rounds.length - 1;
  }

  go(where) {
    const last = this.steps.length - 1;
    const step = { first: 0, back: this.step - 1, next: this.step + 1, last }[where];
    const round = this.round + Math.sign(step);
    if (step >= 0 && step <= last) {
      this.follow(step);
    } else if (round in this.data.rounds) {
      this.round = round;
      this.follow(step < 0 ? this.steps.length - 1 : 0);
    }
  }

  // Show a step, and bring its move into sight. If it is between two rows and there is room for
  // both, the lower one sticks to the foot of the felt, however far apart they are.
  follow(step) {
    // If the page got shorter, it might scroll, and take Next from under the finger.
    this.root.style.setProperty("--tallest", `${this.root.getBoundingClientRect().height}px`);
    this.show(step);
    const [upper, lower, third] = this.root.querySelectorAll(".moving");
    if (lower && !third && upper.offsetHeight + lower.offsetHeight <= this.find(".felt").offsetHeight) {
      this.reveal(lower);
      lower.classList.add("pinned");
      this.reveal(upper, lower.offsetHeight);
    } else {
      this.reveal(upper);
      this.reveal(this.find(".new") ?? this.find(".paired, .maid"), 20);
    }
  }

  // Scroll the felt, and never the page, until a thing and some room below it are in sight.
  reveal(thing, room = 0) {
    if (!thing) return;
    const felt = this.find(".felt");
    const [frame, box] = [felt, thing].map((each) => each.getBoundingClientRect());
    const hidden = box.bottom + room - Math.min(frame.bottom, innerHeight);
    felt.scrollTop += Math.min(box.top - frame.top, Math.max(0, hidden));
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
    const { pieces, views, seats, piles, result } = this.data;
    this.step = step;
    const view = views[this.view];
    const seen = this.steps.slice(0, step + 1).map((sightings) => this.read(sightings, view));
    const table = new Table(seats.length, view, piles[this.round]);
    for (const each of seen) table.play(each.filter(({ method }) => method));
    const captions = seen[step].map(({ caption }) => caption.map((at) => pieces[at]).join(""));
    const lines = captions.flatMap((caption) => caption.split("\n")).filter(Boolean);
    this.find(".lines").replaceChildren(...lines.map((line) => element("p", "", line)));
    if (this.isAtEnd && result) this.find(".lines").append(element("p", "result", result));
    const taken = seen[step].find(({ method }) => method === "take");
    const pile = piles[this.round] && (table.pile || taken) ? [this.drawPile(table.pile, taken)] : [];
    this.find(".felt").replaceChildren(...pile, ...table.seats.map((seat, at) => this.drawSeat(seat, at)));
    this.find(".lines").scrollTop = 0;
    this.markOverflow();
    this.setControls();
  }

  setControls() {
    const [step, last] = [this.step, this.steps.length - 1];
    this.find(".count").textContent = `Step ${step + 1} of ${last + 1}`;
    Object.assign(this.find("input"), { max: last, value: step });
    this.find(".round").selectedIndex = this.round;
    this.find(".view").selectedIndex = this.view;
    const spent = { first: step === 0, back: step === 0 && this.round === 0, next: this.isAtEnd, last: step === last };
    // Not `disabled`, which would take the focus away and the arrow keys with it.
    for (const [where, is] of Object.entries(spent)) {
      this.find(`[data-go=${where}]`).setAttribute("aria-disabled", is);
    }
  }

  markOverflow() {
    const { scrollTop, clientHeight, scrollHeight } = this.find(".lines");
    this.find(".more").hidden = scrollTop + clientHeight >= scrollHeight - 2;
  }

  drawPile(count, taken) {
    const stack = element("div", "stack", ...backs(Math.min(count, MOST_IN_A_PILE)).map((card) => drawCard(card)));
    stack.setAttribute("aria-hidden", true);
    const label = element("div", "", element("strong", "", "Pile"), " ", element("small", "", plural(count, "card")));
    return element("div", taken ? "pile moving" : "pile", label, stack);
  }

  drawSeat({ hand, shown, pairs, deals, absent, out, points, lives, from, called }, number) {
    const { seats, maidIsWanted, totals, winners = [] } = this.data;
    const left = lives ?? this.data.lives[this.round][number];
    const facts = [
      left && `${left} ${left === 1 ? "life" : "lives"}`,
      pairs && `${plural(pairs, "pair")} down`,
      deals && "dealer",
      points && left === undefined && `scores\u00a0${points}`,
      points && left === undefined && this.round && `${totals[this.round][number]}\u00a0in\u00a0all`,
    ];
    const wins = this.isAtEnd && winners.includes(number);
    const badges = [
      wins && ["winner", winners.length > 1 ? "shares the win" : "wins the match"],
      absent && ["gone", "knocked out of the match"],
      out && !absent && !wins && ["safe", maidIsWanted ? "out of the round" : "safe"],
      called && ["swap", "called the swap"],
      from !== null && ["swap", `⇄ hand from ${seats[from]}`],
    ];
    return element(
      "div",
      shown || called || from !== null ? "seat moving" : "seat",
      element(
        "div",
        "",
        element("strong", "", seats[number]),
        " ",
        element("small", "", facts.filter(Boolean).join(" · ")),
        ...badges.filter(Boolean).map(([kind, text]) => element("span", `badge ${kind}`, text)),
      ),
      element("div", "hand", ...(shown ?? plain(hand)).map((each) => this.drawMarked(each))),
    );
  }

  drawMarked({ card, marks }) {
    const drawn = drawCard(this.data.cards[card]);
    drawn.classList.add(...marks);
    drawn.setAttribute("aria-label", [drawn.getAttribute("aria-label"), ...marks].join(", "));
    if (marks.length) drawn.dataset.mark = marks.at(-1);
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
  if (!where || modified || event.target.closest(".scroll, dialog")) return;
  const inSight = viewers.filter((viewer) => viewer.pixelsInSight > 0);
  const viewer =
    inSight.find(({ root }) => root.contains(event.target)) ??
    inSight.sort((a, b) => b.pixelsInSight - a.pixelsInSight)[0];
  if (!viewer) return;
  event.preventDefault();
  viewer.go(where);
  viewer.root.scrollIntoView({ block: "nearest" });
});

// A link to a variant opens it.
function unfold(hash) {
  document.getElementById(hash.slice(1))?.closest("details")?.setAttribute("open", "");
}

document.addEventListener("click", (event) => unfold(event.target.closest("a")?.hash ?? ""));
unfold(location.hash);
