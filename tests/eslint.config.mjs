import js from '@eslint/js';
import globals from 'globals';

export default [
  js.configs.recommended,
  {
    files: ['**/bench/peers/**/*.js'],
    languageOptions: { sourceType: 'commonjs', globals: globals.node },
  },
  { files: ['deploy/k6/*.js'], languageOptions: { globals: { __ENV: 'readonly' } } },
  { files: ['client/web/*.js'], languageOptions: { globals: globals.browser } },
  {
    files: ['tests/browser/*.mjs'],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
];
