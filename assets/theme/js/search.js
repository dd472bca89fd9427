// Stands in for the theme's search worker, and speaks its messages.
//
// The theme's own needs spaces between words, which Chinese lacks, and searches all languages
// at once. A book this small needs no word index: this one looks for the typed text itself.

const [SETUP, READY, QUERY, RESULT] = [0, 1, 2, 3];
const TRANSLATED = /^(zh|fa)\//;
const ENGLISH_ONLY = /^(zh|fa)\/authoring\//;
const TITLE_WEIGHT = 20;
const [TEASER_LEAD, TEASER_LENGTH] = [40, 180];

// Letters and digits that Arabic and Persian keyboards type differently.
const ALIKE = ["یيىئ", "کك", "هةۀ", "اآأإ", "وؤ"].concat(
  [..."0123456789"].map((digit) => digit + "۰۱۲۳۴۵۶۷۸۹"[digit] + "٠١٢٣٤٥٦٧٨٩"[digit]),
);
// Vowel marks, the stretching stroke and the half-space: written by some and not by others.
const OPTIONAL = "[\\u064b-\\u0655\\u0640\\u200c]";

const language = new URLSearchParams(location.search).get("lang");
let passages = [];

function inLanguage({ location }) {
  return (location.match(TRANSLATED)?.[1] ?? "en") === language && !ENGLISH_ONLY.test(location);
}

// The index holds HTML. Without its tags it is still escaped, and so safe to show.
function withoutTags(html) {
  return html.replace(/<\/?(code|su[bp])>/g, "").replace(/(<[^>]*>|\s)+/g, " ");
}

function pattern(term) {
  const letters = [...term.replace(new RegExp(OPTIONAL, "g"), "")].map((letter) => {
    const alike = [...(ALIKE.find((group) => group.includes(letter)) ?? letter)];
    return `[${alike.map((one) => `\\u{${one.codePointAt(0).toString(16)}}`).join("")}]`;
  });
  // A Latin term starts a word: "loss" is not in "glossary", nor "amp" in "&amp;".
  const start = /^[a-z]/i.test(term) ? "(?<![a-z&])" : "";
  return start + letters.join(`${OPTIONAL}*`);
}

function teaser(text, anyTerm) {
  const start = Math.max(0, text.search(anyTerm) - TEASER_LEAD);
  const end = start + TEASER_LENGTH;
  const piece = text.slice(start, end).replace(/^#?\w*;|&#?\w*$/g, "");
  return `${start ? "…" : ""}${piece}${end < text.length ? "…" : ""}`;
}

// For each page with a passage that holds every term: its passages, best first, then itself.
function search(query) {
  const patterns = query.split(/[\s"“”«»，。、？،؟]+/).map(pattern).filter(Boolean);
  if (!patterns.length) return [];
  const terms = patterns.map((expression) => new RegExp(expression, "giu"));
  const anyTerm = new RegExp(patterns.join("|"), "giu");
  const count = (text, term) => text.match(term)?.length ?? 0;
  const marked = (text) => text.replace(anyTerm, "<mark>$&</mark>");
  const hit = ({ location, title, text }, score) => (
    { location, score, terms: {}, title: marked(title), text: marked(teaser(text, anyTerm)) }
  );

  const hits = passages.flatMap((passage) => {
    const scores = terms.map((t) => TITLE_WEIGHT * count(passage.title, t) + count(passage.text, t));
    return scores.includes(0) ? [] : [hit(passage, scores.reduce((a, b) => a + b))];
  });
  const pages = new Map();
  for (const found of hits.sort((a, b) => b.score - a.score)) {
    const page = found.location.split("#")[0];
    pages.set(page, [...(pages.get(page) ?? []), found]);
  }
  return [...pages].map(([page, found]) => {
    if (found.some(({ location }) => location === page)) return found;
    return [...found, hit(passages.find(({ location }) => location === page), 0)];
  });
}

onmessage = ({ data: { type, data } }) => {
  if (type === SETUP) {
    passages = data.docs.filter(inLanguage).map(({ location, title, text }) => (
      { location, title: withoutTags(title), text: withoutTags(text) }
    ));
    postMessage({ type: READY });
  } else if (type === QUERY) {
    postMessage({ type: RESULT, data: { items: search(data) } });
  }
};
