export const vra7Ways = [];
