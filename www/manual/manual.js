// Gives each listing a button that copies it. A page that is served without HTTPS has no clipboard.
for (const listing of navigator.clipboard ? document.querySelectorAll(".listing") : []) {
  const button = Object.assign(document.createElement("button"), { textContent: "Copy" });
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(listing.querySelector("code").textContent);
    button.textContent = "Copied";
    setTimeout(() => (button.textContent = "Copy"), 2000);
  });
  listing.append(button);
}

// On a phone the contents cover the text, and a link within the page would leave them open.
const contents = document.querySelector("#contents");
contents.addEventListener("click", ({ target }) => target.closest("a") && contents.togglePopover?.(false));
