// How a card is drawn, in the round viewer and at the browser table. Users' text reaches a page
// only as text nodes and attribute values.
"use strict";

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

// `face` is a `Face` of faces.py, or nothing for a card that is face down.
function drawCard(face, tag = "div") {
  const [text, suit, picture, spoken] = face ?? [];
  const card = element(tag, "card");
  if (!face) {
    card.classList.add("back");
  } else if (suit) {
    card.classList.add("suited", "♥♦".includes(suit) ? "red" : "black");
    // The selector asks for a plain symbol, where a phone would put an emoji.
    const symbol = `${suit}\ufe0e`;
    card.append(element("span", "index", element("b", "", text), symbol), element("span", "pip", symbol));
  } else {
    card.classList.add(picture ? "picture" : "word");
    if (picture) card.append(element("span", "emoji", picture));
    card.append(element("bdi", "", text));
  }
  if (tag === "div") card.setAttribute("role", "img");
  card.setAttribute("aria-label", spoken ?? "face down");
  return card;
}
