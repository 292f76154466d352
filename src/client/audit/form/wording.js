// Everything that the form says, in English and French. The question and the labels' names and
// definitions come from the database.

/** @typedef {"en" | "fr"} Language */

/** A word in braces is filled in by View.say(). */
const ENGLISH = {
  otherLanguage: "Français",
  help: "Help",
  list: "List",
  save: "Save my verdicts",
  previous: "Previous",
  next: "Next",
  undo: "Undo",
  redo: "Redo",
  open: "Open a saved file",
  definitions: "Definitions",
  revisit: "Revisit",
  note: "Note on work {number}",
  close: "Close",
  resume: "Continue",

  yesKey: "Y",
  yes: "Yes",
  no: "No",
  unresolved: "Cannot judge",
  yesIf: "Yes, if it {does}",
  yesIfAny: "Yes, if any one of these describes it:",
  noIfOther: "No, if one of the others describes it better",

  adjudicator: "{name}, adjudicating",
  done: "{done} of {works} done",
  unsaved: "{count} not yet in a file",
  position: "Work {number} of {works}",
  noTitle: "No title",
  noAbstract: "No abstract is available here.",
  instructions: "Instructions from your lead",
  coders: "What the coders said",
  notePlaceholder: "Optional. Write it before the verdict.",
  noteKeys: "Esc ends the note",
  noteTooLong:
    "That was not added: the note would have {length} characters, and the limit is {limit}.",

  recorded: "Work {number}: {verdict}.",
  corrected: "Work {number}: “{verdict}” replaces “{before}”.",
  undone: "Work {number}: “{verdict}” undone.",
  restored: "Work {number}: “{verdict}” undone, back to “{standing}”.",
  redone: "Work {number}: “{verdict}” given again.",
  nothingToUndo: "There is nothing to undo.",
  nothingToRedo: "There is nothing to redo.",
  tooSoon: "The next press came too soon, and was ignored.",
  typing: "Typing is ignored: pause, then press a key (C for a note).",
  marked: "Work {number} is on your list to revisit.",
  unmarked: "Work {number} is off your list to revisit.",
  noStorage:
    "This browser is not keeping your work: closing or reloading the tab will lose it. " +
    "Press “Save my verdicts” before you leave, and send every file that you save.",

  saveTitle: "Do you have the file?",
  saveAdvice: "This page cannot see whether the download worked. Look among your downloads for:",
  haveFile: "Yes, I have it",
  lackFile: "No",
  saved: "Now send the file to your lead.",
  notSaved: "Nothing new counts as saved yet.",
  noDownloads: "If this browser downloads nothing",
  copyAdvice: "Copy all of this text, and send it to your lead, who can import it as a file.",

  openedTitle: "Opening saved files",
  opened: "Opened. Works with new answers: {count}.",
  nothingNew: "Opened. All its answers were here already.",
  notSavedFile: "Not opened: this is not a whole .json file as “Save my verdicts” makes it.",
  laterFormat: "Not opened: it comes from a later version of the form.",
  otherAudit: "Not opened: it belongs to another audit, named “{name}”.",
  otherCoder: "Not opened: these are the answers of {name}, and this form is someone else’s.",
  otherRole: "Not opened: a coder’s verdicts and an adjudicator’s each have a form of their own.",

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
    "The coders differ on each of these works, or could not judge it. Read it, with their " +
    "verdicts and notes, and answer the question. Your answer overrides theirs.",
  keeping:
    "Nothing is sent anywhere. This browser keeps your work, unless the window is private, so " +
    "you can close the tab and open the same file later. After each sitting, press “Save my " +
    "verdicts” and send the file to your lead.",
  moving:
    "Did you begin in another copy of this form, or on another device? Save your verdicts " +
    "there, and open that file here, or drop it on this page. The answers add up.",
  keys: "Keyboard",
  keysAdvice:
    "Each button shows its key. A verdict moves on to the next work; after a correction, Enter " +
    "does. Ctrl+Z undoes, and Ctrl+Shift+Z redoes. In the list, ↑ and ↓ choose a work.",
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
  redo: "Rétablir",
  open: "Ouvrir un fichier",
  definitions: "Définitions",
  revisit: "À revoir",
  note: "Note sur le travail {number}",
  close: "Fermer",
  resume: "Continuer",

  yesKey: "O",
  yes: "Oui",
  no: "Non",
  unresolved: "Impossible de juger",
  yesIf: "Oui, s’il {does}",
  yesIfAny: "Oui, si l’une de ces définitions s’applique\u00a0:",
  noIfOther: "Non, si une autre définition convient mieux",

  adjudicator: "{name}, arbitrage",
  done: "Fait\u00a0: {done} sur {works}",
  unsaved: "{count} à enregistrer",
  position: "Travail {number} sur {works}",
  noTitle: "Sans titre",
  noAbstract: "Aucun résumé n’est disponible ici.",
  instructions: "Consignes de votre responsable",
  coders: "Ce qu’en dit l’équipe de codage",
  notePlaceholder: "Facultative. Écrivez-la avant le verdict.",
  noteKeys: "Échap termine la note",
  noteTooLong:
    "Ce texte n’a pas été ajouté\u00a0: la note aurait {length} caractères, et la limite est de " +
    "{limit}.",

  recorded: "Travail {number}\u00a0: {verdict}.",
  corrected: "Travail {number}\u00a0: «\u00a0{verdict}\u00a0» remplace «\u00a0{before}\u00a0».",
  undone: "Travail {number}\u00a0: verdict «\u00a0{verdict}\u00a0» annulé.",
  restored:
    "Travail {number}\u00a0: verdict «\u00a0{verdict}\u00a0» annulé, retour à " +
    "«\u00a0{standing}\u00a0».",
  redone: "Travail {number}\u00a0: verdict «\u00a0{verdict}\u00a0» rétabli.",
  nothingToUndo: "Il n’y a rien à annuler.",
  nothingToRedo: "Il n’y a rien à rétablir.",
  tooSoon: "L’appui suivant, trop rapide, a été ignoré.",
  typing: "Frappe ignorée\u00a0: faites une pause, puis appuyez sur une touche (C pour une note).",
  marked: "Le travail {number} est dans votre liste à revoir.",
  unmarked: "Le travail {number} n’est plus dans votre liste à revoir.",
  noStorage:
    "Ce navigateur ne conserve pas vos réponses\u00a0: fermer ou recharger l’onglet les " +
    "effacera. Appuyez sur «\u00a0Enregistrer mes verdicts\u00a0» avant de partir, et envoyez " +
    "chaque fichier enregistré.",

  saveTitle: "Avez-vous le fichier\u00a0?",
  saveAdvice:
    "Cette page ne peut pas savoir si le téléchargement a réussi. Cherchez dans vos " +
    "téléchargements\u00a0:",
  haveFile: "Oui, je l’ai",
  lackFile: "Non",
  saved: "Envoyez le fichier à votre responsable.",
  notSaved: "Rien de nouveau ne compte encore comme enregistré.",
  noDownloads: "Si ce navigateur ne télécharge rien",
  copyAdvice:
    "Copiez tout ce texte et envoyez-le à votre responsable, qui pourra l’importer comme un fichier.",

  openedTitle: "Ouverture de fichiers",
  opened: "Ouvert. Travaux avec de nouvelles réponses\u00a0: {count}.",
  nothingNew: "Ouvert. Toutes ses réponses étaient déjà ici.",
  notSavedFile:
    "Non ouvert\u00a0: ce n’est pas un fichier .json intact, tel que le crée " +
    "«\u00a0Enregistrer mes verdicts\u00a0».",
  laterFormat: "Non ouvert\u00a0: il provient d’une version plus récente du formulaire.",
  otherAudit: "Non ouvert\u00a0: il appartient à un autre audit, nommé «\u00a0{name}\u00a0».",
  otherCoder:
    "Non ouvert\u00a0: ce sont les réponses de {name}, et ce formulaire est celui d’une autre " +
    "personne.",
  otherRole: "Non ouvert\u00a0: le codage et l’arbitrage ont chacun leur formulaire.",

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
    "L’équipe de codage est partagée sur chacun de ces travaux, ou n’a pas pu en juger. Lisez-le, " +
    "avec les verdicts et les notes, puis répondez à la question. Votre réponse l’emporte sur " +
    "les leurs.",
  keeping:
    "Rien n’est transmis. Ce navigateur conserve vos réponses, sauf en navigation privée\u00a0: " +
    "vous pouvez fermer l’onglet et rouvrir le même fichier plus tard. Après chaque séance, " +
    "appuyez sur «\u00a0Enregistrer mes verdicts\u00a0» et envoyez le fichier à votre responsable.",
  moving:
    "Vous avez commencé dans une autre copie du formulaire, ou sur un autre appareil\u00a0? " +
    "Enregistrez-y vos verdicts, puis ouvrez ce fichier ici ou déposez-le sur la page. Les " +
    "réponses s’additionnent.",
  keys: "Clavier",
  keysAdvice:
    "Chaque bouton indique sa touche. Un verdict fait passer au travail suivant\u00a0; après une " +
    "correction, appuyez sur Entrée. Ctrl+Z annule et Ctrl+Maj+Z rétablit. Dans la liste, ↑ et ↓ " +
    "choisissent un travail.",
  useKeys: "Utiliser les raccourcis à une touche",
};

/** @typedef {keyof typeof ENGLISH} Phrase */

/** @type {Record<Language, typeof ENGLISH>} */
export const WORDING = { en: ENGLISH, fr: FRENCH };
