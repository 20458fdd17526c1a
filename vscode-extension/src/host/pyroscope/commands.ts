/** An internal command. It is given a tab's inputs, and the `action` of the webview's `requery`. */
export const REQUERY = "emberline.requeryPyroscope";
