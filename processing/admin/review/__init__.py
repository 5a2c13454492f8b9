"""The reviewer's pages: the lists of articles, and the page of each."""
