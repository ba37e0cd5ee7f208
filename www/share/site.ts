/**
 * The full page, which links to lessons lead to. This code is served from assets/ beside it, unless a bundler has moved
 * it. An element then says where the page is.
 */
export const fullPage = { url: new URL(/* @vite-ignore */ "../", import.meta.url).href };
