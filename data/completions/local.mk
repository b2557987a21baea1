bashcompletiondir = $(datadir)/bash-completion/completions
dist_bashcompletion_DATA = data/completions/varscope
zshcompletiondir = $(datadir)/zsh/site-functions
dist_zshcompletion_DATA = data/completions/_varscope
