// Search takes a term however it is spelt, and a result opens at the marked word.
"use strict";
{
  const OUR_SPELLING = [
    [/(?<=\w\w[^s\W])([iy])z(?=e|ing|ation)/gi, "$1s"],
    [/(neighb|col|behavi|fav)or/gi, "$1our"],
    [/(label|model|cancel)(?=ed|ing)/gi, "$1l"],
    [/center(?=ed|ing)/gi, "centr"],
    [/center/gi, "centre"],
    [/\bgray/gi, "grey"],
    [/\bunbalanc/gi, "imbalanc"],
  ];
  // Sphinx leaves the words in storage for whichever page is opened next, even days later.
  const STORED_WORDS = "sphinx_highlight_terms";

  /** What "Zero-one losses" and "0–1 loss" share, or "10 fold" and "KFold". */
  const bare = (name) =>
    name
      .toLowerCase()
      .replace(/\bzero\W?one\b/, "01")
      .replace(/\b(\d+|five|ten)\W?fold/, "kfold")
      .replace(/\bk\W?(nn|nearest neighbours?)\b/, "1nn")
      .replace(/\btheorem\b/, "rule")
      .replace(/['’]s\b/, "")
      .replace(/\b(versus|against)\b/, "vs")
      .replace(/\b(the|method|algorithm|function|problem|data\W?sets?|data|classes)\b/g, "")
      .replace(/[^\p{L}\p{N}]/gu, "")
      .replace(/(?<=ss|x)es$|(?<=\w\w[^s])s$/, "");

  // Sphinx looks for the glossary's names letter for letter.
  function addSpelling(query, entries) {
    const name = Object.keys(entries).find((name) => bare(name) === bare(query));
    if (name) entries[query.toLowerCase().trim()] ??= entries[name];
  }

  function adaptSearch(query) {
    const q = OUR_SPELLING.reduce((text, rule) => text.replace(...rule), query);
    history.replaceState(null, "", `?${new URLSearchParams({ q })}`); // before Sphinx reads it
    // A page on disk may not fetch the excerpts.
    if (location.protocol === "file:") DOCUMENTATION_OPTIONS.SHOW_SEARCH_SUMMARY = false;
    // The section that teaches a term ties with the glossary's line on it.
    Scorer.score = ([page, , , , score]) => (page === "docs/glossary" ? score - 0.5 : score);
    const plainQuery = Search.query;
    Search.query = () => {
      addSpelling(q, Search._index.indexentries);
      plainQuery(q);
      const words = localStorage.getItem(STORED_WORDS).split(" ");
      const highlight = words.filter((word) => word.length > 1).join(" ");
      const markLinks = () => {
        for (const link of Search.output.querySelectorAll("a")) {
          link.search = new URLSearchParams({ highlight });
        }
      };
      markLinks();
      new MutationObserver(markLinks).observe(Search.output, { childList: true });
    };
  }

  // A term is in bold where it is explained. Formulas change the page's height, so they come first.
  async function goToWord() {
    await window.MathJax?.startup?.promise;
    localStorage.removeItem(STORED_WORDS);
    SphinxHighlight.highlightSearchWords(); // Sphinx takes each page of this theme for the search page
    await new Promise((marked) => setTimeout(marked, 20));
    const section = document.querySelector("article :target");
    const within = section ?? document.querySelector("article");
    const marks = [...within.querySelectorAll("span.highlighted:not(script *, .no-search *)")];
    const word = marks.find((mark) => mark.closest("strong")) ?? marks[0];
    if (!word) return;
    for (const fold of document.querySelectorAll("details")) {
      if (fold.contains(word)) fold.open = true;
    }
    section?.scrollIntoView({ behavior: "instant" });
    if (word.getBoundingClientRect().bottom > 0.8 * innerHeight) {
      word.scrollIntoView({ block: "center", behavior: "instant" });
    }
  }

  const asked = new URLSearchParams(location.search);
  // This listener is added before Sphinx's own, which starts the search.
  if (asked.get("q")) document.addEventListener("DOMContentLoaded", () => adaptSearch(asked.get("q")));
  else if (asked.get("highlight")) addEventListener("load", goToWord);
}
