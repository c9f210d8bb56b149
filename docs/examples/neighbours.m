% Adds the pairs of similar miRNAs to those of similar diseases.
% Usage: octave-cli neighbours.m FOLDER

folder = argv(){end};

function matrix = read_matrix(folder, name)
  % An export holds a similarity that is the same in every fold once, two levels up.
  if ~isfile(fullfile(folder, name))
    folder = fullfile(folder, '..', '..');
  end
  matrix = dlmread(fullfile(folder, name), ',');
end

pairs = read_matrix(folder, 'associations.csv');
mirnas = read_matrix(folder, 'mirna_similarity.csv');
diseases = read_matrix(folder, 'disease_similarity.csv');
scores = mirnas .^ 2 * pairs + pairs * diseases .^ 2;

% Fewer digits can turn different scores into ties.
dlmwrite(fullfile(folder, 'scores.csv'), scores, 'precision', '%.17g');
