// Comforts for the manual's reader. Its text and navigation work without them.
const site = new URL("..", import.meta.url).href;

for (const listing of document.querySelectorAll(".listing")) {
  const code = listing.querySelector("code");
  // The text can't know where it will be hosted.
  const texts = document.createTreeWalker(code, NodeFilter.SHOW_TEXT);
  while (texts.nextNode())
    texts.currentNode.data = texts.currentNode.data.replaceAll("https://example.org/dedup/", () => site);
  // A page that is served without HTTPS has no clipboard.
  if (navigator.clipboard) listing.append(copyButton(code));
}

function copyButton(code) {
  const button = Object.assign(document.createElement("button"), { textContent: "Copy" });
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(code.textContent);
    button.textContent = "Copied";
    setTimeout(() => (button.textContent = "Copy"), 2000);
  });
  return button;
}

const contents = document.querySelector("#contents");
contents.scrollTop = (contents.querySelector("[aria-current]")?.offsetTop ?? 0) - contents.clientHeight / 2;
// On a phone the contents cover the text, and a link within the page would leave them open.
contents.addEventListener("click", ({ target }) => target.closest("a") && contents.togglePopover?.(false));
