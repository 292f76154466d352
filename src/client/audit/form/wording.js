// Everything that the form says, in English and French. The question and the labels' names and
// definitions come from the database.

/** @typedef {"en" | "fr"} Language */

/** A word in braces is filled in by say(). */
const ENGLISH = {
  otherLanguage: "Français",
  help: "Help",
  list: "List",
  save: "Save my verdicts",
  previous: "Previous",
  next: "Next",
  undo: "Undo",
  revisit: "Revisit",
  note: "Note",
  close: "Close",
  start: "Continue",

  yesKey: "Y",
  yes: "Yes",
  no: "No",
  unresolved: "Cannot judge",
  yesIf: "Yes, if it {does}",

  adjudicator: "{name}, adjudicating",
  done: "{done} of {works} done",
  unsaved: "{count} not yet in a file",
  position: "Work {number} of {works}",
  noTitle: "No title",
  noAbstract: "No abstract is available here.",
  instructions: "Instructions from your lead",
  coders: "What the coders said",
  notePlaceholder: "Optional. Write it before the verdict. Enter ends it.",

  recorded: "Work {number}: {verdict}.",
  undone: "Work {number}: undone.",
  nothingToUndo: "There is nothing to undo.",
  marked: "Work {number} is on your list to revisit.",
  unmarked: "Work {number} is off your list to revisit.",
  saved: "Look for {file} among your downloads, and send it to your lead.",
  noStorage:
    "This browser is not keeping your work: closing or reloading the tab will lose it. " +
    "Press “Save my verdicts” before you leave, and send every file that you save.",

  finished: "Every work has a verdict. Thank\u00a0you!",
  finishUnsaved: "One step remains: save your verdicts, and send the file to your lead.",
  finishSaved: "If you have not sent your latest file to your lead, please do.",

  listTitle: "Your works",
  toRevisit: "To revisit",
  pending: "To do",
  noted: "With a note",
  all: "All",
  emptyList: "There is none.",

  helpTitle: "How this works",
  coderTask:
    "Read each work, and answer the question. Keep to the order, which is random, and choose " +
    "“Cannot judge” rather than skip a work. Do not look the works up on MétaCan, or discuss " +
    "them with other coders.",
  adjudicatorTask:
    "The coders differ on each of these works. Read it, with their verdicts and notes, and " +
    "answer the question. Your answer overrides theirs.",
  keeping:
    "Nothing is sent anywhere. This browser keeps your work, unless the window is private, so " +
    "you can close the tab and open the same file later. After each sitting, press “Save my " +
    "verdicts” and send the file to your lead.",
  keys: "Keyboard",
  keysAdvice:
    "Each button shows its key. A verdict moves on to the next work. In the list, ↑ and ↓ " +
    "choose a work, Enter opens it, and Esc closes the list.",
  useKeys: "Use single-key shortcuts",
};

/** @type {typeof ENGLISH} */
const FRENCH = {
  otherLanguage: "English",
  help: "Aide",
  list: "Liste",
  save: "Enregistrer mes verdicts",
  previous: "Précédent",
  next: "Suivant",
  undo: "Annuler",
  revisit: "À revoir",
  note: "Note",
  close: "Fermer",
  start: "Continuer",

  yesKey: "O",
  yes: "Oui",
  no: "Non",
  unresolved: "Impossible de juger",
  yesIf: "Oui, s’il {does}",

  adjudicator: "{name}, arbitrage",
  done: "Fait\u00a0: {done} sur {works}",
  unsaved: "{count} à enregistrer",
  position: "Travail {number} sur {works}",
  noTitle: "Sans titre",
  noAbstract: "Aucun résumé n’est disponible ici.",
  instructions: "Consignes de votre responsable",
  coders: "Ce qu’en dit l’équipe de codage",
  notePlaceholder: "Facultative. Écrivez-la avant le verdict. Entrée la termine.",

  recorded: "Travail {number}\u00a0: {verdict}.",
  undone: "Travail {number}\u00a0: verdict annulé.",
  nothingToUndo: "Il n’y a rien à annuler.",
  marked: "Le travail {number} est dans votre liste à revoir.",
  unmarked: "Le travail {number} n’est plus dans votre liste à revoir.",
  saved: "Cherchez {file} dans vos téléchargements et envoyez-le à votre responsable.",
  noStorage:
    "Ce navigateur ne conserve pas vos réponses\u00a0: fermer ou recharger l’onglet les " +
    "effacera. Appuyez sur «\u00a0Enregistrer mes verdicts\u00a0» avant de partir, et envoyez " +
    "chaque fichier enregistré.",

  finished: "Chaque travail a son verdict. Merci\u00a0!",
  finishUnsaved:
    "Il reste une étape\u00a0: enregistrez vos verdicts et envoyez le fichier à votre responsable.",
  finishSaved: "Si ce n’est pas déjà fait, envoyez votre dernier fichier à votre responsable.",

  listTitle: "Vos travaux",
  toRevisit: "À revoir",
  pending: "À faire",
  noted: "Avec une note",
  all: "Tous",
  emptyList: "Il n’y en a aucun.",

  helpTitle: "Mode d’emploi",
  coderTask:
    "Lisez chaque travail et répondez à la question. Suivez l’ordre, qui est aléatoire, et " +
    "choisissez «\u00a0Impossible de juger\u00a0» plutôt que de sauter un travail. Ne cherchez " +
    "pas les travaux dans MétaCan et n’en discutez pas avec le reste de l’équipe.",
  adjudicatorTask:
    "L’équipe de codage est partagée sur chacun de ces travaux. Lisez-le, avec les verdicts et " +
    "les notes, puis répondez à la question. Votre réponse l’emporte sur les leurs.",
  keeping:
    "Rien n’est transmis. Ce navigateur conserve vos réponses, sauf en navigation privée\u00a0: " +
    "vous pouvez fermer l’onglet et rouvrir le même fichier plus tard. Après chaque séance, " +
    "appuyez sur «\u00a0Enregistrer mes verdicts\u00a0» et envoyez le fichier à votre responsable.",
  keys: "Clavier",
  keysAdvice:
    "Chaque bouton indique sa touche. Un verdict fait passer au travail suivant. Dans la liste, " +
    "↑ et ↓ choisissent un travail, Entrée l’ouvre et Échap ferme la liste.",
  useKeys: "Utiliser les raccourcis à une touche",
};

/** @typedef {keyof typeof ENGLISH} Phrase */

/** @type {Record<Language, typeof ENGLISH>} */
export const WORDING = { en: ENGLISH, fr: FRENCH };
