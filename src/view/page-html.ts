export type PageName = "chat" | "plan" | "report";

/**
 * The document of a page. `read` gives the text of a built file. The bundle is inside the document, because each file
 * that a webview fetches is a round trip through the window. Nothing else can load: no remote image, no frame, and no
 * other script or style.
 */
export function pageHtml(page: PageName, read: (name: string) => string): string {
  const bundle = page === "report" ? "report" : "chat";
  const nonce = crypto.randomUUID();
  const policy = `default-src 'none'; script-src 'nonce-${nonce}'; style-src 'nonce-${nonce}'; img-src data:; font-src data:; base-uri 'none'; form-action 'none'`;
  // esbuild escapes a closing tag, but the start of a comment would also change where HTML ends the script.
  const script = read(`${bundle}.js`).replaceAll("<!--", "\\x3C!--");
  return `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Droid</title>
<style nonce="${nonce}">${read(`${bundle}.css`)}</style>
<script type="module" nonce="${nonce}">${script}</script>
</head>
<body data-page="${page}"></body>
</html>`;
}
