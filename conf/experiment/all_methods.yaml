# @package _global_
# Every bundled method but the stand-ins, at its defaults: leak-free, 5-fold. Needs the torch extra, and hours.
sweeps:
  - dataset=hmdd2,hmdd3 protocol=kfold
    predictor=stack,dlrmc,lsgsp,mcmda,rlsmda,hdmp,wbsmda,egbmmda,lrsslmda,mda_skf,ncpmda,pbmda,imcmda,grnmf,mdhgi,blharmda,hgimda,rwrmda,nrlmf,ease,ials,nimcgcn,minimda,lightgcn,mmgcn,hgclamir,mamfgat,agaemd
